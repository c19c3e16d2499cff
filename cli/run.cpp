#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "cli/commands.h"
#include "cli/environment.h"
#include "cli/installation.h"

namespace weft::cli {
namespace {

/// As a shell has them.
constexpr int kNotExecutableStatus = 126;
constexpr int kNotFoundStatus = 127;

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

}  // namespace weft::cli
