#include <fmt/core.h>
#include <unistd.h>

#include <set>

#include "bench/harness/comparison.h"
#include "cli/commands.h"
#include "cli/installation.h"

namespace weft::cli {
namespace {

/// One line on a terminal, rewritten in place and erased at the end.
class ProgressLine {
 public:
  ~ProgressLine() { show(""); }

  void show(const std::string& text) const {
    if (onTerminal_) {
      fmt::print(stderr, "\r\x1b[K{}", text);
    }
  }

 private:
  bool onTerminal_ = isatty(STDERR_FILENO) != 0;
};

bench::Results measure(const bench::ComparisonOptions& comparison) {
  const ProgressLine progress;
  return bench::runComparison(comparison, [&](const std::string& row, size_t done, size_t total) {
    progress.show(fmt::format("[{}/{}] {}", done + 1, total, row));
  });
}

bench::ComparisonOptions withoutDrivers(const BenchOptions& options) {
  // A small run is for checking, so even a busy machine should fill every cell.
  const bool isSmall = options.size == "small";
  bench::ComparisonOptions comparison{.filter = options.filter,
                                      .sections = {bench::Section::Workload, bench::Section::Application},
                                      .size = isSmall ? bench::Size::Small : bench::Size::Full,
                                      .limits = options.limits,
                                      .cachedBuilds = options.overheads,
                                      .limitSeconds = options.timeLimit.value_or(isSmall ? 60 : 10),
                                      .seconds = options.seconds,
                                      .kernelFolder = options.kernels,
                                      .spirvCompiler = options.spirvCompiler,
                                      .inProcess = options.inProcess};
  if (options.sweep) {
    comparison.sections.push_back(bench::Section::Sweep);
  }
  if (options.overheads) {
    comparison.sections.push_back(bench::Section::Overhead);
  }
  return comparison;
}

std::vector<bench::Driver> weftDrivers(const BenchOptions& options) {
  std::vector<std::string> executors = options.executors;
  if (options.addsSource || !options.ablations.empty()) {
    executors.emplace_back("loop");  // What those columns are compared with.
  }
  std::vector<bench::Driver> drivers = executorDrivers(executors);
  for (const std::string& optimisation : std::set(options.ablations.begin(), options.ablations.end())) {
    if (optimisation.empty()) {
      throw std::runtime_error("--without needs the name of an optimisation; see WEFT_DISABLE in weft --help");
    }
    drivers.push_back(bench::loopWithout(optimisation, driverVendors()));
  }
  if (options.addsSource) {
    drivers.push_back(bench::loopFromSource(driverVendors()));
  }
  return drivers;
}

}  // namespace

int runBench(const BenchOptions& options, const std::string& commandLine) {
  bench::ComparisonOptions comparison = withoutDrivers(options);
  if (options.list) {
    for (const bench::Row& row : bench::selectRows(comparison)) {
      fmt::print("{}\n", row.label());
    }
    return 0;
  }
  checkWritable(options.output);
  comparison.drivers = weftDrivers(options);
  std::ranges::move(bench::peerDrivers(options.platforms), std::back_inserter(comparison.drivers));
  bench::Results results = measure(comparison);
  recordCircumstances(results, commandLine);
  present(results, options.output);
  return results.hasFault() ? 1 : 0;
}

}  // namespace weft::cli
