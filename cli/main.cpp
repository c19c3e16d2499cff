#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "bench/harness/drivers.h"
#include "bench/harness/worker.h"
#include "cli/commands.h"

namespace weft::cli {
namespace {

constexpr int kUsageStatus = 2;

void addBench(CLI::App& app, BenchOptions& options) {
  CLI::App& command = *app.add_subcommand("bench", "Check and time GPU-style workloads on each executor and platform");
  std::vector<std::string> executors = bench::kExecutors;
  executors.emplace_back("none");
  command.add_flag("--list", options.list, "Print the names of the workloads");
  command.add_option("--filter", options.filter, "Only workloads whose name matches")->type_name("REGEX");
  command.add_option("--executors", options.executors, "Weft's columns, separated by commas; by default all")
      ->delimiter(',')
      ->transform(CLI::IsMember(executors, CLI::ignore_case));
  command.add_option("--platforms", options.platforms, "Other drivers: all, none, names or vendors folders")
      ->delimiter(',');
  command.add_option("--size", options.size, "small checks quickly, full measures")
      ->transform(CLI::IsMember({"small", "full"}, CLI::ignore_case));
  command.add_flag("--limits", options.limits, "Add the roofline and the hand-written yardsticks");
  command.add_flag("--details", options.output.details, "Print build time, memory and context switches of each cell");
  command.add_option("--time-limit", options.timeLimit, "Give up on a cell whose first run takes longer");
  command.add_option("--seconds", options.seconds, "Time each cell for this long");
  command.add_option("--kernels", options.kernels, "Kernel files here replace the built-in ones");
  command.add_flag("--in-process", options.inProcess, "Run a single column in this process, for gdb or perf");
}

int run(int argc, char** argv) {
  CLI::App app("Weft, an OpenCL driver for multicore CPUs", "weft");
  app.require_subcommand(1);
  BenchOptions benchOptions{.executors = bench::kExecutors};
  addBench(app, benchOptions);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageStatus;
  }
  return runBench(benchOptions);
}

}  // namespace
}  // namespace weft::cli

int main(int argc, char** argv) try {
  if (argc == 2 && std::string_view(argv[1]) == weft::bench::kWorkerCommand) {
    return weft::bench::serveTask();
  }
  return weft::cli::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft: %s\n", error.what());
  return weft::cli::kUsageStatus;
}
