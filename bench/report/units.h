#pragma once

#include <cstdint>
#include <string>

namespace weft::bench {

/// Figures for people: three significant digits and a unit.
std::string formatSeconds(double seconds);
std::string formatBytes(double bytes);
std::string formatRatio(double ratio);
std::string formatCount(double count);

/// Such as "1 launch" or "2 launches".
std::string countOf(uint64_t count, const char* one, const char* several);

}  // namespace weft::bench
