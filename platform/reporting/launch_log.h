#pragma once

#include <string>

#include "executors/system/waiting.h"

namespace weft::platform {

/// In the file that `WEFT_LAUNCH_LOG` names, if any. Several processes may write to it.
void recordLaunch(const std::string& kernel, executors::Clock::duration time);

}  // namespace weft::platform
