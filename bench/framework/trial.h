#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/framework/device.h"

namespace weft::bench {

/// The least that one run must compute and move, which places it on the roofline. Zero where that does not apply.
struct Work {
  double flops = 0;
  double bytes = 0;
};

/// A workload that is set up on a device and ready to be timed.
struct Trial {
  std::function<void()> build;
  /// Enqueues one run.
  std::function<void()> run;
  /// Put back what a run changes in place.
  std::vector<std::function<void()>> restorers;
  /// Overwritten before a checked run, so that an earlier run's result cannot pass for it.
  std::vector<Memory> outputs;
  /// Each says what is wrong with the last run's result, if anything.
  std::vector<std::function<std::optional<std::string>()>> checks;
  Work work;
  /// Times are reported per operation.
  int operationsPerRun = 1;
};

}  // namespace weft::bench
