#pragma once

// What the subcommands that run someone else's program set for it.

#include <cstdlib>

#include "cli/commands.h"
#include "cli/installation.h"

namespace weft::cli {

inline void applyDeviceType(const Program& program) {
  if (program.asGpu) {
    bench::applyEnvironment({{"WEFT_DEVICE_TYPE", "gpu"}});
  }
}

/// The list in an environment variable, with `more` at its end.
inline std::string joined(const char* variable, char separator, const std::string& more) {
  const char* value = std::getenv(variable);
  return value == nullptr || *value == '\0' ? more : value + (separator + more);
}

}  // namespace weft::cli
