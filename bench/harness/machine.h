#pragma once

#include <string>
#include <utility>
#include <vector>

namespace weft::bench {

/// The cores that this process may use.
int coreCount();
void keepToCores(int count);

/// Of this process, over all its threads.
double contextSwitches();
double threadCount();
double peakMemory();
void resetPeakMemory();

/// The date, the processor, the memory and the system, as names with values.
std::vector<std::pair<std::string, std::string>> describeMachine();

}  // namespace weft::bench
