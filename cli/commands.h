#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/output.h"

/// Each subcommand is a plain struct of options and a function that returns the exit status. main.cpp parses them.
namespace weft::cli {

struct BenchOptions {
  bool list = false;
  std::string filter;
  std::vector<std::string> executors;
  std::vector<std::string> platforms{"all"};
  std::string size = "full";
  bool sweep = false;
  bool overheads = false;
  bool limits = false;
  double timeLimit = 10;
  std::optional<double> seconds;
  std::string kernels;
  bool inProcess = false;
  OutputOptions output;
};
int runBench(const BenchOptions& options);

}  // namespace weft::cli
