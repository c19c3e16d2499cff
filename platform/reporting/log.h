#pragma once

#include <string>

#include "compiler/abi.h"
#include "platform/error.h"

namespace weft::platform {

class Context;

/// Writes a line to standard error. Only for what a setting has asked for.
void log(const std::string& line);

/// Tells the context's callback, if there is one, and `WEFT_LOG=errors`.
void report(const Context* context, const char* origin, const Error& error) noexcept;

/// The same for a command, whose end must not wait for the callback.
void reportLater(Context& context, const char* origin, const Error& error) noexcept;

/// Such as "64x4x1".
std::string describe(const Size3& size);

}  // namespace weft::platform
