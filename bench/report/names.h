#pragma once

#include <array>
#include <string>
#include <string_view>

#include "bench/report/results.h"

namespace weft::bench {

/// The words that saved results use, in the order of each enumeration. A released one must not change.
constexpr auto wordsFor(Outcome /*tag*/) {
  return std::array<std::string_view, 6>{"absent", "ok", "wrong", "skipped", "time limit", "failed"};
}
constexpr auto wordsFor(Section /*tag*/) {
  return std::array<std::string_view, 6>{"workload", "sweep", "overhead", "kernel", "program", "application"};
}
constexpr auto wordsFor(Role /*tag*/) { return std::array<std::string_view, 3>{"executor", "peer", "yardstick"}; }

template <typename Enum>
std::string toWord(Enum value) {
  return std::string(wordsFor(value)[static_cast<size_t>(value)]);
}

template <typename Enum>
Enum fromWord(const std::string& word) {
  constexpr auto kWords = wordsFor(Enum{});
  const auto found = std::ranges::find(kWords, word);
  if (found == kWords.end()) {
    throw std::runtime_error("\"" + word + "\" is unknown");
  }
  return static_cast<Enum>(found - kWords.begin());
}

struct Figure {
  const char* name;
  double Cell::* member;
};

/// The figures of a cell beside its time, as JSON and CSV name them.
inline constexpr std::array kFigures{
    Figure{"first_build_seconds", &Cell::firstBuildSeconds},
    Figure{"cached_build_seconds", &Cell::cachedBuildSeconds},
    Figure{"peak_memory_bytes", &Cell::peakBytes},
    Figure{"context_switches", &Cell::contextSwitches},
    Figure{"launches", &Cell::launches},
    Figure{"process_threads", &Cell::threads},
};

}  // namespace weft::bench
