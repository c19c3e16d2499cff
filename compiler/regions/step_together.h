#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// The usual number of iterations between barriers. Each is a stream for the CPU's prefetcher to follow.
inline constexpr unsigned kStreamingStrip = 8;

/// Makes a block step together through a loop whose accesses are adjacent across work-items but far apart across
/// iterations, so that memory is read in runs rather than a vector here and a vector there.
///
///   for (i = gid; i < n; i += size) sum += a[i];    =>    ... { sum += a[i]; every 8th time: barrier(); }
///
/// Needs normalised flow and the axes chosen, and leaves the flow normalised.
void stepTogether(Kernel& kernel);

}  // namespace weft::compiler
