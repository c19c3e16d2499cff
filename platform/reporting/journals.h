#pragma once

// The files that `WEFT_LAUNCH_LOG` and `WEFT_TRACE` name. Several processes may write to each. Without the setting,
// these functions do nothing.

#include <string>
#include <string_view>

#include "executors/system/waiting.h"

namespace weft::platform {

using executors::Clock;

void recordLaunch(const std::string& kernel, Clock::duration time);

/// A span on the timeline, in the calling thread's row. Neither name may need escaping in JSON.
void traceSpan(std::string_view category, std::string_view name, Clock::time_point start, Clock::time_point end);

}  // namespace weft::platform
