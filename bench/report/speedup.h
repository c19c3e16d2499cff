#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "bench/report/results.h"

namespace weft::bench {

/// The geometric mean of the positive values added. Zero stands for a missing figure and is left out.
class GeometricMean {
 public:
  void add(double value);
  double value() const;
  size_t count() const { return count_; }

 private:
  double logSum_ = 0;
  size_t count_ = 0;
};

/// How many times faster the baseline column is than one rival.
struct Speedup {
  std::string rival;
  Role role = Role::Executor;
  /// For each row, or zero unless both gave the right result in time.
  std::vector<double> ratios;
  GeometricMean mean;
};

inline constexpr std::array<std::pair<Section, std::string_view>, 2> kWorkloadGroups{
    {{Section::Workload, "textbook kernels"}, {Section::Application, "application kernels"}}};

inline constexpr std::string_view kBestPeer = "best peer";

/// Against every other column, and against the fastest peer of each row if there are several peers.
std::vector<Speedup> speedups(const Results& results, const std::vector<const Row*>& rows);

/// Those of the headline rows that have a mean, the most important first: peers, then executors.
std::vector<Speedup> headlineSpeedups(const Results& results);

/// A mean that leaves some of the rows out says so, since it cannot be set against the others.
std::string describeMean(const GeometricMean& mean, size_t rowCount, std::string (*format)(double));
std::string describeMean(const Speedup& speedup);

/// The name of a column for a reader who may not know that `loop` and the other executors are Weft.
std::string labelOf(const std::string& name, Role role);
std::string baselineLabel(const Results& results);

/// A bar in the chart of overall speed.
struct SpeedBar {
  std::string name;
  std::string label;
  /// The fastest has 1.
  double length = 0;
  std::string text;
};

/// The baseline and each rival that ran the headline rows, the fastest first. Empty if there is no such rival.
std::vector<SpeedBar> speedBars(const Results& results);

/// The findings in a few sentences, the most important first.
std::vector<std::string> verdict(const Results& results);

}  // namespace weft::bench
