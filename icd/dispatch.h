#pragma once

#include "icd/boundary.h"
#include "platform/platform.h"

namespace weft::icd {

/// The platform, ready to give out handles.
Platform& thePlatform();

/// Throws unless `handle` is the platform's, or null, which the specification lets a driver take for its own.
void checkPlatform(cl_platform_id handle);

}  // namespace weft::icd
