#include "executors/shift.h"

#include <algorithm>
#include <utility>

namespace weft::executors {

namespace {

using namespace std::chrono_literals;

/// A thread claims about this much work at a time.
constexpr Clock::duration kClaimTime = 50us;
/// A job hears from one of its threads about this often, however many it has.
constexpr Clock::duration kReportTime = 250us;

}  // namespace

void Shift::work() noexcept {
  try {
    job_.partition_.isOrdered ? runInOrder() : runShares();
  } catch (...) {
    if (!job_.hasFailed_.exchange(true)) {
      job_.failure_ = std::current_exception();
    }
  }
  job_.task_->leave(workspace_);
  seat_.time.fetch_add((last_ - reported_).count(), std::memory_order_relaxed);
}

void Shift::runShares() {
  const auto isEmpty = [&](unsigned split) -> std::atomic<bool>& { return job_.team_[split].isSplitEmpty; };
  splits_.walk(
      seat_.index, job_.sharers_, [&](unsigned split) { return !isEmpty(split).load(std::memory_order_relaxed); },
      [&](unsigned index) { drain(job_.seat(index)); },
      [&](unsigned split) {
        if (!isEmpty(split).load(std::memory_order_relaxed)) {
          isEmpty(split).store(true, std::memory_order_relaxed);
        }
      });
}

void Shift::drain(Seat& share) {
  for (uint64_t first = share.next.load(std::memory_order_relaxed); first < share.end;) {
    // Claims shrink towards the end of a share, so that threads of any speed finish together.
    const uint64_t end =
        first + std::min(claimSize_, divideUp(share.end - first, job_.sharers_ == 1 && reinforce_ ? 1 : 4));
    if (share.next.compare_exchange_weak(first, end, std::memory_order_relaxed)) {
      run({first, end});
      first = share.next.load(std::memory_order_relaxed);
    }
  }
}

/// The earliest unfinished part is always being run or about to be, whichever seats are filled.
void Shift::runInOrder() {
  // If the system refuses this thread, it must do so before the thread holds parts that others will wait for.
  job_.task_->run({0, 0}, workspace_);
  Seat& all = job_.seat(0);
  const uint64_t seats = std::min<uint64_t>(job_.partition_.width, job_.partition_.parts);
  for (uint64_t first = all.next.load(std::memory_order_relaxed); first < all.end;) {
    // Claims are few and large. Where threads share a processor, each change of hands may cost a time slice of
    // spinning.
    const uint64_t end = first + divideUp(all.end - first, 4 * seats);
    if (all.next.compare_exchange_weak(first, end, std::memory_order_relaxed)) {
      while (first < end) {
        const uint64_t start = std::exchange(first, std::min(first + claimSize_, end));
        run({start, first});
      }
    }
  }
}

/// Sizes the next claim by how long this one took.
void Shift::run(Parts parts) {
  if (reinforce_ && last_ - start_ > (job_.sharers_ == 1 ? 1 : 5) * kTimePerThread) {
    std::exchange(reinforce_, nullptr)();
  }
  job_.task_->run(parts, workspace_);
  const Clock::time_point now = Clock::now();
  const Clock::duration time = now - std::exchange(last_, now);
  const uint64_t count = parts.end - parts.first;
  claimSize_ = time < kClaimTime / 8 ? count * 4 : time < kClaimTime ? count * 2 : divideUp(count, 2);
  if (now - reported_ > kReportTime * std::max(job_.sharers_, seat_.index)) {
    job_.task_->account(now - std::exchange(reported_, now));
  }
}

}  // namespace weft::executors
