// The two subcommands that run someone else's program.

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "bench/harness/program_comparison.h"
#include "cli/commands.h"
#include "cli/installation.h"
#include "cli/notes.h"

namespace weft::cli {
namespace {

/// As a shell has them.
constexpr int kNotExecutableStatus = 126;
constexpr int kNotFoundStatus = 127;

void applyDeviceType(const Program& program) {
  if (program.asGpu) {
    bench::applyEnvironment({{"WEFT_DEVICE_TYPE", "gpu"}});
  }
}

constexpr unsigned kRepeatsBesidePeers = 3;

std::string joined(const char* variable, char separator, const std::string& more) {
  const char* value = std::getenv(variable);
  return value == nullptr || *value == '\0' ? more : value + (separator + more);
}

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

int runProgram(const RunOptions& options) {
  applyDeviceType(options.program);
  bench::applyEnvironment(options.executor.empty() ? bench::onlyDriver(driverVendors())
                                                   : executorDrivers({options.executor}).front().environment);
  if (!options.logTopic.empty()) {
    bench::applyEnvironment({{"WEFT_LOG", joined("WEFT_LOG", ',', options.logTopic)}});
  }
  // The program takes this process's place, so signals and the exit status need no passing on.
  const std::vector<char*> arguments = bench::nullTerminated(options.program.command);
  execvp(arguments.front(), arguments.data());
  const int error = errno;
  fmt::print(stderr, "weft: cannot run {}: {}\n", arguments.front(), std::strerror(error));
  return error == ENOENT ? kNotFoundStatus : kNotExecutableStatus;
}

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
