#include "bench/yardsticks/all_cores.h"

#include <sys/mman.h>

#include <atomic>
#include <barrier>
#include <thread>
#include <vector>

#include "bench/harness/machine.h"

namespace weft::bench {
namespace {

/// Threads that outlive a launch, as a driver's do.
class Team {
 public:
  explicit Team(int size) : meeting_(size) {
    for (int helper = 1; helper < size; ++helper) {
      helpers_.emplace_back([this] {
        while (joinIn()) {
        }
      });
    }
  }

  ~Team() {
    body_ = nullptr;
    meeting_.arrive_and_wait();
  }

  void run(int count, const std::function<void(int)>& body) {
    body_ = &body;
    count_ = count;
    next_ = 0;
    joinIn();
  }

 private:
  /// False once the team is disbanded.
  bool joinIn() {
    meeting_.arrive_and_wait();
    if (body_ == nullptr) {
      return false;
    }
    for (int index = next_++; index < count_; index = next_++) {
      (*body_)(index);
    }
    meeting_.arrive_and_wait();
    return true;
  }

  std::barrier<> meeting_;
  const std::function<void(int)>* body_ = nullptr;
  int count_ = 0;
  std::atomic<int> next_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace

void onAllCores(int count, const std::function<void(int)>& body) {
  static Team team(coreCount());
  team.run(count, body);
}

Pages allocatePages(size_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  const size_t rounded = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  Pages pages(static_cast<std::byte*>(std::aligned_alloc(kHugePage, rounded)), std::free);
  if (!pages) {
    throw std::bad_alloc();
  }
  madvise(pages.get(), rounded, MADV_HUGEPAGE);
  return pages;
}

}  // namespace weft::bench
