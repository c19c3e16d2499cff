#include "platform/reporting/log.h"

#include "platform/callbacks.h"
#include "platform/context.h"
#include "platform/service_threads.h"
#include "platform/settings.h"
#include "platform/writing.h"

namespace weft::platform {
namespace {

void reportTo(const auto& notify, const char* origin, const Error& error) noexcept {
  try {
    const std::string message = origin + (": " + std::string(error.what())) + " (" + std::to_string(error.code()) + ")";
    if (settings().log.errors) {
      log(message);
    }
    notify(message);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the error code still reaches the application.
  }
}

}  // namespace

void log(const std::string& line) { writeBehind(stderr, "weft: " + line + "\n"); }

void report(const Context* context, const char* origin, const Error& error) noexcept {
  const auto notify = [&](const std::string& message) {
    if (context != nullptr) {
      context->notify(message.c_str());
    }
  };
  reportTo(notify, origin, error);
}

void reportLater(Context& context, const char* origin, const Error& error) noexcept {
  const auto notify = [&](const std::string& message) {
    if (context.hasListener()) {
      deliver(postCallback, [held = Ref(context), message] { held->notify(message.c_str()); });
    }
  };
  reportTo(notify, origin, error);
}

std::string describe(const Size3& size) {
  return std::to_string(size[0]) + "x" + std::to_string(size[1]) + "x" + std::to_string(size[2]);
}

}  // namespace weft::platform
