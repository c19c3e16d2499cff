#pragma once

#include <functional>
#include <string>

#include "bench/report/results.h"

namespace weft::bench {

/// How long a cell warms up and is timed. It is the same for every driver.
struct Schedule {
  double warmUpSeconds = 0;
  double turnSeconds = 0;
  int turns = 1;
  /// A slow cell takes no further turn once it has been timed for this long.
  double enoughSeconds = 0;
};

/// What one process measures, on the one driver that it sees.
struct Task {
  /// With none, the process lists the platforms, times that, and describes the driver in the cell's message.
  std::string workload;
  Size size = Size::Full;
  int parameter = 0;
  /// If not zero, the process keeps to this many cores.
  int cores = 0;
  /// Runs the yardstick and no driver.
  bool byHand = false;
  /// Kernel files here replace the built-in ones of the same name.
  std::string kernelFolder;
  /// If not empty, a shell command that turns the kernels into the SPIR-V that the driver gets.
  std::string spirvCompiler;
  Schedule schedule;
};

/// What a task is about to do.
enum class Step { FirstRun, WarmUp, Turn };

/// Does the task in this process. `beforeStep` may block, to let other processes have the machine.
Cell runTask(const Task& task, ReferenceStore references, const std::function<void(Step)>& beforeStep);

}  // namespace weft::bench
