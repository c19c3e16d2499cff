// The two subcommands that run someone else's program.

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "bench/harness/program_comparison.h"
#include "cli/commands.h"
#include "cli/installation.h"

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

}  // namespace

int runProgram(const RunOptions& options) {
  applyDeviceType(options.program);
  bench::applyEnvironment(options.executor.empty() ? bench::onlyDriver(driverVendors())
                                                   : executorDrivers({options.executor}).front().environment);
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
      options.program.command, executorDrivers(options.executors), options.timeLimit,
      [](const bench::Column& column) { fmt::print(stderr, "weft: running the program on {}\n", column.name); });
  recordCircumstances(results, commandLine);
  present(results, options.output);
  if (results.rowsOf(bench::Section::Kernel).empty()) {
    fmt::print("The program launched no kernel on Weft.{}\n",
               options.program.asGpu ? "" : " If it asks only for a GPU, add --as-gpu.");
    return 1;
  }
  return results.hasFault() ? 1 : 0;
}

}  // namespace weft::cli
