#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/harness/drivers.h"
#include "bench/report/results.h"

namespace weft::bench {

/// Runs `command` `repeats` times on each column, in turns. The first row is the whole program, and the others are its
/// kernels, the costliest first. `announce` is told each column before it starts.
Results compareProgram(const std::vector<std::string>& command, const std::vector<Driver>& drivers, unsigned repeats,
                       double limitSeconds, const std::function<void(const Column&)>& announce);

}  // namespace weft::bench
