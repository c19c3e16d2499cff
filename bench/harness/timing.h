#pragma once

#include "bench/framework/trial.h"
#include "bench/harness/task.h"

namespace weft::bench {

/// Builds and checks a trial, warms it up, times it in turns, and checks it again, since a driver may have swapped in
/// other code meanwhile. A wrong result gives a cell without times.
Cell timeTrial(Device& device, Trial& trial, const Schedule& schedule, const std::function<void(Step)>& beforeStep);

}  // namespace weft::bench
