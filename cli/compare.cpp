#include <fmt/core.h>

#include "bench/harness/program_comparison.h"
#include "cli/environment.h"
#include "cli/notes.h"

namespace weft::cli {
namespace {

constexpr unsigned kRepeatsBesidePeers = 3;

std::vector<bench::Driver> comparedDrivers(const CompareOptions& options) {
  const std::vector<std::string> byDefault =
      options.platforms.empty() ? bench::kExecutors : std::vector<std::string>{"loop"};
  std::vector<bench::Driver> drivers = executorDrivers(options.executors.empty() ? byDefault : options.executors);
  const std::vector<bench::Driver> peers = bench::peerDrivers(options.platforms);
  if (peers.empty() && std::ranges::count(options.platforms, "all") > 0) {
    fmt::print(stderr, "weft: no other OpenCL driver is installed\n");
  }
  for (const bench::Driver& peer : peers) {
    drivers.emplace_back(peer).environment["OPENCL_LAYERS"] = joined("OPENCL_LAYERS", ':', timingLayer());
  }
  return drivers;
}

}  // namespace

int runCompare(const CompareOptions& options, const std::string& commandLine) {
  checkWritable(options.output);
  applyDeviceType(options.program);
  bench::Results results = bench::compareProgram(
      options.program.command, comparedDrivers(options),
      options.repeats.value_or(options.platforms.empty() ? 1 : kRepeatsBesidePeers), options.timeLimit,
      [](const bench::Column& column) { fmt::print(stderr, "weft: running the program on {}\n", column.name); });
  recordCircumstances(results, commandLine);
  present(results, options.output);
  const auto ranOnWeft = [&](const bench::Row* row) {
    return row->cells[results.baseline()].outcome != bench::Outcome::Absent;
  };
  if (std::ranges::none_of(results.rowsOf(bench::Section::Kernel), ranOnWeft)) {
    fmt::print("{}\n", explainNoLaunch(options.program));
    return 1;
  }
  return results.hasFault() ? 1 : 0;
}

}  // namespace weft::cli
