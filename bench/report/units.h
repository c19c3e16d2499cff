#pragma once

#include <string>

namespace weft::bench {

/// Figures for people: three significant digits and a unit.
std::string formatSeconds(double seconds);
std::string formatBytes(double bytes);
std::string formatRatio(double ratio);
std::string formatCount(double count);

}  // namespace weft::bench
