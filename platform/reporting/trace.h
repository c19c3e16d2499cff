#pragma once

#include <string_view>

#include "executors/system/waiting.h"

namespace weft::platform {

/// A span in the calling thread's row of the timeline that `WEFT_TRACE` names, if any. Several processes may write to
/// that. Neither name may need escaping in JSON.
void traceSpan(std::string_view category, std::string_view name, executors::Clock::time_point start,
               executors::Clock::time_point end);

}  // namespace weft::platform
