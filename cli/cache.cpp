#include <fmt/core.h>

#include "bench/report/units.h"
#include "cli/commands.h"
#include "cli/installation.h"

namespace weft::cli {

int runCache(const CacheOptions& options) {
  const control::Control& control = driverControl();
  if (control.settingsError != nullptr) {
    throw std::runtime_error(control.settingsError);
  }
  if (options.clear && !control.clearCache()) {
    throw std::runtime_error(fmt::format("cannot remove every entry of {}", control.cacheStatus().folder));
  }
  if (options.tune) {
    fmt::print("tuned    {}\n", control.finishTuning());
  }
  const control::CacheStatus status = control.cacheStatus();
  fmt::print("folder   {}\n", *status.folder == '\0' ? "none" : status.folder);
  fmt::print("state    {}\n", status.isEnabled ? "on" : "off");
  fmt::print("entries  {}\n", status.entries);
  fmt::print("size     {} of at most {}\n", bench::formatBytes(status.bytes), bench::formatBytes(status.limitBytes));
  return 0;
}

}  // namespace weft::cli
