#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/harness/drivers.h"
#include "bench/report/results.h"

namespace weft::bench {

struct ComparisonOptions {
  /// A regular expression that must match somewhere in a workload's name.
  std::string filter;
  std::vector<Section> sections;
  std::vector<Driver> drivers;
  Size size = Size::Full;
  /// Adds the yardsticks' column and measures the machine's peaks.
  bool limits = false;
  /// Adds build times with the drivers' disk caches on.
  bool cachedBuilds = false;
  /// The longest that the first run of a cell may take.
  double limitSeconds = 10;
  /// How long to time each cell, if not the usual.
  std::optional<double> seconds;
  std::string kernelFolder;
  std::string spirvCompiler;
  /// Runs the one driver in this process, for a debugger or a profiler.
  bool inProcess = false;
};

/// Told which row is next, and how many of all are done.
using Progress = std::function<void(const std::string& row, size_t done, size_t total)>;

/// The rows that `options` asks for, without cells.
std::vector<Row> selectRows(const ComparisonOptions& options);

/// Measures every row on every driver.
Results runComparison(const ComparisonOptions& options, const Progress& progress);

}  // namespace weft::bench
