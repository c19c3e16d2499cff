#include "platform/reporting/log.h"

#include <cstdio>

#include "platform/context.h"
#include "platform/settings.h"

namespace weft::platform {

void log(const std::string& line) { std::fprintf(stderr, "weft: %s\n", line.c_str()); }

void report(const Context* context, const char* origin, const Error& error) noexcept {
  try {
    const std::string message = origin + (": " + std::string(error.what())) + " (" + std::to_string(error.code()) + ")";
    if (settings().log.errors) {
      log(message);
    }
    if (context != nullptr) {
      context->notify(message.c_str());
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the error code still reaches the application.
  }
}

std::string describe(const Size3& size) {
  return std::to_string(size[0]) + "x" + std::to_string(size[1]) + "x" + std::to_string(size[2]);
}

}  // namespace weft::platform
