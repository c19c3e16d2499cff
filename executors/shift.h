#pragma once

#include <functional>

#include "executors/job.h"
#include "executors/layout.h"

namespace weft::executors {

/// One thread's work on a job: its own share of the parts, and then the others', nearest first.
class Shift {
 public:
  /// `reinforce`, if there is one, is called once if the job takes much longer than its threads were meant for.
  Shift(Seat& seat, Workspace& workspace, const Splits& splits, std::function<void()> reinforce)
      : seat_(seat), job_(*seat.job), workspace_(workspace), splits_(splits), reinforce_(std::move(reinforce)) {}

  /// Returns when no part is left to claim, or one has thrown.
  void work() noexcept;

 private:
  void runShares();
  void runInOrder();
  void drain(Seat& share);
  void run(Parts parts);

  Seat& seat_;
  Job& job_;
  Workspace& workspace_;
  const Splits& splits_;
  std::function<void()> reinforce_;
  uint64_t claimSize_ = 1;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
  Clock::time_point reported_ = start_;
};

}  // namespace weft::executors
