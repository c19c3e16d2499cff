#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bench/framework/workload.h"

namespace weft::bench {

enum class Outcome {
  Absent,  ///< The column has nothing to run in this row.
  Ok,
  Wrong,
  Skipped,
  TimedOut,
  Failed,
};

/// Zero if there are no samples.
double median(std::vector<double> samples);

/// One workload on one driver. Only a cell that is Ok has figures; one that was not measured is zero.
struct Cell {
  Outcome outcome = Outcome::Absent;
  /// Why it is not Ok.
  std::string message;
  /// Wall-clock samples of one run.
  std::vector<double> seconds;
  /// Per run, over all threads.
  double cpuSeconds = 0;
  double contextSwitches = 0;
  /// From source to the first result, less the time of a later run.
  double firstBuildSeconds = 0;
  /// The same in a second process, with the driver's disk cache on.
  double cachedBuildSeconds = 0;
  double peakBytes = 0;
  /// How often a program under `weft compare` launched this kernel.
  double launches = 0;
  /// How many the process has once it has listed the platforms.
  double threads = 0;
  Work work;

  bool ok() const { return outcome == Outcome::Ok; }
  /// The run as a whole counts as failed.
  bool isFault() const { return outcome == Outcome::Wrong || outcome == Outcome::Failed; }
  double median() const { return bench::median(seconds); }
  /// Half the distance between the quartiles, as a share of the median.
  double spread() const;
};

Cell timedOut(double limitSeconds);

enum class Role { Executor, Peer, Yardstick };

struct Column {
  std::string name;
  Role role = Role::Executor;
  /// The driver and its version.
  std::string description;
};

struct Row {
  Section section = Section::Workload;
  std::string name;
  std::string summary;
  /// Where a sweep stands.
  int parameter = 0;
  /// One for each column.
  std::vector<Cell> cells;

  /// The name, with the parameter if this is a point of a sweep.
  std::string label() const;
};

/// What all cores can do at best.
struct Roofline {
  double flopsPerSecond = 0;
  double bytesPerSecond = 0;
};

/// A name and a value.
using Fact = std::pair<std::string, std::string>;

struct Results {
  /// The command and the machine.
  std::vector<Fact> facts;
  /// For results read from a file, what it said of their machine in Google Benchmark's terms, as JSON.
  std::string savedContext = "{}";
  Roofline roofline;
  std::vector<Column> columns;
  std::vector<Row> rows;

  std::vector<const Row*> rowsOf(Section section) const;
  std::vector<const Row*> workloadRows() const;
  /// What the verdict rests on: the workloads, or else a program's kernels.
  std::vector<const Row*> headlineRows() const;
  /// The column that the others are compared with: `loop`, else the last executor, else the first column.
  size_t baseline() const;
  bool hasFault() const;
  /// Empty if unknown.
  std::string fact(std::string_view name) const;
  /// The facts, then the driver of each column.
  std::vector<Fact> factsAndVersions() const;
};

}  // namespace weft::bench
