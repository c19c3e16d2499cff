#include "executors/worker_pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <future>
#include <latch>

namespace weft::executors {
namespace {

using namespace std::chrono_literals;

/// A job that calls a function for each of its parts, and `reserve` before each run of them.
class Calls final : public Job, public Task {
 public:
  Calls(
      WorkerPool& pool, const Partition& partition, std::function<void(uint64_t)> call,
      std::function<void()> reserve = [] {})
      : call_(std::move(call)), reserve_(std::move(reserve)) {
    pool.submit(*this, *this, partition, place());
  }

  JobSpan place() const { return {this, 1, 1}; }
  /// Throws what a part threw.
  void wait() { ended_.get(); }

  std::atomic<int32_t> status = 1;

 private:
  void run(Parts parts, Workspace& /*workspace*/) override {
    reserve_();
    for (uint64_t part = parts.first; part < parts.end; ++part) {
      call_(part);
    }
  }

  void begin() override {}

  void end(const std::exception_ptr& failure) override {
    std::promise<void> ending = std::move(ending_);
    status = 0;
    if (failure) {
      ending.set_exception(failure);
    } else {
      ending.set_value();
    }
  }

  std::function<void(uint64_t)> call_;
  std::function<void()> reserve_;
  std::promise<void> ending_;
  std::future<void> ended_ = ending_.get_future();
};

TEST(WorkerPool, JobThatIsSlowToEndHoldsUpNoOther) {
  struct SlowToEnd final : Job, Task {
    void run(Parts /*parts*/, Workspace& /*workspace*/) override {}
    void begin() override {}
    void end(const std::exception_ptr& /*failure*/) override {
      isEnding.count_down();
      mayEnd.wait();
    }
    std::latch isEnding{1};
    std::latch mayEnd{1};
  } slow;
  WorkerPool pool{std::vector<Place>(2)};
  pool.submit(slow, slow, {}, {});
  slow.isEnding.wait();
  bool hasRun = false;
  Calls(pool, {}, [&](uint64_t /*part*/) { hasRun = true; }).wait();
  EXPECT_TRUE(hasRun);
  slow.mayEnd.count_down();
}

TEST(WorkerPool, RunsEachPartOfEachJobOnce) {
  for (const unsigned size : {1, 3, 192}) {
    WorkerPool pool{std::vector<Place>(size)};
    std::vector<std::vector<int>> counts;
    counts.reserve(200);
    std::deque<Calls> jobs;
    for (unsigned job = 0; job < 200; ++job) {
      std::vector<int>& own = counts.emplace_back(1 + job * job % 997);
      jobs.emplace_back(pool, Partition{own.size(), 1 + job % size, 1 + job % 3 * job % 7, job % 5 < 2},
                        [&own](uint64_t part) { ++own[part]; });
    }
    for (Calls& job : jobs) {
      pool.help(job.place(), job.status);
      job.wait();
    }
    for (const std::vector<int>& own : counts) {
      EXPECT_EQ(std::ranges::count(own, 1), own.size());
    }
  }
}

TEST(WorkerPool, EndsWhileItsWorkersAreStillStarting) {
  for (int round = 0; round < 500; ++round) {
    std::atomic<int> done = 0;
    WorkerPool pool{std::vector<Place>(16)};
    std::deque<Calls> jobs;
    for (int job = 0; job < 8; ++job) {
      jobs.emplace_back(pool, Partition{16, 16}, [&](uint64_t) { ++done; });
    }
    for (Calls& job : jobs) {
      job.wait();
    }
    ASSERT_EQ(done, 8 * 16);
  }
}

TEST(WorkerPool, FillsEverySeatAtOnce) {
  WorkerPool pool{std::vector<Place>(64)};
  for (int round = 0; round < 20; ++round) {
    std::latch everyone(64);
    Calls job(pool, {64, 64}, [&](uint64_t) { everyone.arrive_and_wait(); });
    if (round % 2 == 1) {
      pool.help(job.place(), job.status);
    }
    job.wait();
  }
}

TEST(WorkerPool, AnOrderedJobNeedsOnlyOneThread) {
  WorkerPool pool{std::vector<Place>(2)};
  std::latch isHeld(1);
  std::latch mayLeave(1);
  Calls holder(pool, {}, [&](uint64_t) {
    isHeld.count_down();
    mayLeave.wait();
  });
  isHeld.wait();
  std::vector<uint64_t> order;
  Calls job(pool, {.parts = 1000, .width = 2, .isOrdered = true}, [&](uint64_t part) { order.push_back(part); });
  job.wait();
  mayLeave.count_down();
  holder.wait();
  EXPECT_EQ(order.size(), 1000);
  EXPECT_TRUE(std::ranges::is_sorted(order));
}

TEST(WorkerPool, AThreadThatIsRefusedLeavesNoGapInAnOrderedJob) {
  WorkerPool pool{std::vector<Place>(2)};
  std::atomic<std::thread::id> granted;
  std::latch hasRefused(1);
  uint64_t done = 0;
  const auto reserve = [&] {
    std::thread::id first;
    if (!granted.compare_exchange_strong(first, std::this_thread::get_id()) && first != std::this_thread::get_id()) {
      hasRefused.count_down();
      throw std::bad_alloc();
    }
    hasRefused.wait();
  };
  Calls job(pool, {.parts = 100, .width = 2, .isOrdered = true}, [&](uint64_t part) { done += part == done; }, reserve);
  EXPECT_THROW(job.wait(), std::bad_alloc);
  EXPECT_EQ(done, 100);
}

TEST(WorkerPool, AHelpingThreadTakesAWorkersPlace) {
  WorkerPool pool{std::vector<Place>(2)};
  std::atomic<int> running = 0;
  std::atomic<bool> wasCrowded = false;
  Calls job(pool, {200, 8}, [&](uint64_t) {
    wasCrowded = ++running > 2 || wasCrowded;
    std::this_thread::sleep_for(100us);
    --running;
  });
  pool.help(job.place(), job.status);
  job.wait();
  EXPECT_FALSE(wasCrowded);
}

TEST(WorkerPool, KeepsAHostThreadFromAJobThatDoesNotSuitIt) {
  WorkerPool pool{std::vector<Place>(4)};
  const std::thread::id host = std::this_thread::get_id();
  for (int round = 0; round < 100; ++round) {
    Calls job(pool, {.parts = 8, .width = 4, .suitsHostThread = false},
              [&](uint64_t) { EXPECT_NE(std::this_thread::get_id(), host); });
    pool.help(job.place(), job.status);
    job.wait();
  }
}

TEST(WorkerPool, SharesOutABriefJobThatProvesLong) {
  WorkerPool pool{std::vector<Place>(2)};
  std::latch lastTwo(2);
  Calls(pool, {.parts = 3, .width = 2, .paidFor = 1}, [&](uint64_t part) {
    if (part == 0) {
      std::this_thread::sleep_for(1ms);
    } else {
      lastTwo.arrive_and_wait();
    }
  }).wait();
  EXPECT_TRUE(lastTwo.try_wait());
}

TEST(WorkerPool, TwoJobsThatEachNeedEveryWorkerTakeTurns) {
  WorkerPool pool{std::vector<Place>(192)};
  for (int round = 0; round < 3; ++round) {
    std::deque<std::latch> everyone;
    std::deque<Calls> jobs;
    for (const unsigned width : {192, 100, 100, 7}) {
      std::latch& own = everyone.emplace_back(width);
      jobs.emplace_back(pool, Partition{.parts = width, .width = 192, .isOrdered = true, .needsWholeTeam = true},
                        [&own](uint64_t) { own.arrive_and_wait(); });
    }
    std::ranges::for_each(jobs, &Calls::wait);
  }
}

TEST(WorkerPool, ServesManyHostThreadsAtOnce) {
  for (const unsigned size : {2, 192}) {
    WorkerPool pool{std::vector<Place>(size)};
    std::vector<std::jthread> hosts;
    hosts.reserve(6);
    for (unsigned host = 0; host < 6; ++host) {
      hosts.emplace_back([&, host] {
        for (unsigned round = 0; round < 300; ++round) {
          std::vector<int> counts(1 + round * (host + 3) % 300);
          Calls job(pool, {counts.size(), size, 1 + round % 5 * host}, [&](uint64_t part) { ++counts[part]; });
          if ((round + host) % 3 != 0) {
            pool.help(job.place(), job.status);
          }
          job.wait();
          ASSERT_EQ(std::ranges::count(counts, 1), counts.size());
        }
      });
    }
  }
}

TEST(WorkerPool, RunsATaskNowEvenIfEveryWorkerIsHeld) {
  struct Counting final : Task {
    void run(Parts parts, Workspace& /*workspace*/) override { done += parts.end - parts.first; }
    std::atomic<uint64_t> done = 0;
  } task;
  WorkerPool pool{std::vector<Place>(2)};
  std::latch areHeld(3);
  std::latch mayLeave(1);
  Calls holder(pool, {2, 2}, [&](uint64_t) {
    areHeld.count_down();
    mayLeave.wait();
  });
  areHeld.arrive_and_wait();
  pool.runNow(task, {100, 2});
  EXPECT_EQ(task.done, 100);
  mayLeave.count_down();
  holder.wait();
}

TEST(WorkerPool, PassesOnWhatAPartThrows) {
  WorkerPool pool{std::vector<Place>(4)};
  for (const unsigned width : {1, 4}) {
    Calls job(pool, {100, width}, [](uint64_t part) {
      if (part == 60) {
        throw std::range_error("part 60");
      }
    });
    EXPECT_THROW(job.wait(), std::range_error);
  }
}

}  // namespace
}  // namespace weft::executors
