#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/harness/drivers.h"
#include "cli/output.h"

/// Each subcommand is a plain struct of options and a function that returns the exit status. main.cpp parses them.
namespace weft::cli {

struct BenchOptions {
  bool list = false;
  std::string filter;
  std::vector<std::string> executors = bench::kExecutors;
  std::vector<std::string> platforms{"all"};
  std::string size = "full";
  bool sweep = false;
  bool overheads = false;
  bool limits = false;
  std::optional<double> timeLimit;
  std::optional<double> seconds;
  std::string kernels;
  std::string spirvCompiler;
  bool addsSource = false;
  std::vector<std::string> ablations;
  bool inProcess = false;
  OutputOptions output;
};
int runBench(const BenchOptions& options, const std::string& commandLine);

struct ReportOptions {
  std::string saved;
  OutputOptions output;
};
int runReport(const ReportOptions& options);

/// Someone else's program, and how Weft appears to it.
struct Program {
  std::vector<std::string> command;
  bool asGpu = false;
};

struct CompareOptions {
  Program program;
  std::vector<std::string> executors = bench::kExecutors;
  double timeLimit = 300;
  OutputOptions output;
};
int runCompare(const CompareOptions& options, const std::string& commandLine);

struct RunOptions {
  Program program;
  std::string executor;
};
/// Returns only if the program cannot be started.
int runProgram(const RunOptions& options);

struct CheckOptions {
  Program program;
  bool isStrict = false;
};
int runCheck(const CheckOptions& options);

struct ExplainOptions {
  std::string file;
  std::string kernel;
  std::vector<uint64_t> localSize;
  bool showsIr = false;
  bool showsAssembly = false;
  std::vector<std::string> buildOptions;
};
int runExplain(const ExplainOptions& options);

int runInfo();
/// For the end of `weft --help`.
std::string describeSettings();

struct CacheOptions {
  bool clear = false;
  bool tune = false;
};
int runCache(const CacheOptions& options);

}  // namespace weft::cli
