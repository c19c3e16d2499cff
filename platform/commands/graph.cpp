#include "platform/commands/graph.h"

#include <pthread.h>

#include "platform/commands/queue.h"

namespace weft::platform {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration kForkPatience = 1s;

alignas(64) executors::BriefMutex graphMutex;
alignas(64) std::atomic<bool> hasOrphans;

void beforeFork() {
  const Clock::time_point deadline = Clock::now() + kForkPatience;
  graphMutex.lock();
  while (!Queue::startedCommands().empty() && Clock::now() < deadline) {
    graphMutex.unlock();
    std::this_thread::sleep_for(1ms);
    graphMutex.lock();
  }
}

}  // namespace

GraphLock::GraphLock() : unique_lock(graphMutex) {}

void guardGraphAgainstFork() {
  const auto inParent = [] { graphMutex.unlock(); };
  const auto inChild = [] {
    hasOrphans = true;
    graphMutex.unlock();
  };
  pthread_atfork(beforeFork, inParent, inChild);
}

void recoverFromFork() {
  if (!hasOrphans.load(std::memory_order_relaxed)) {
    return;
  }
  GraphLock lock;
  if (hasOrphans.exchange(false)) {
    const std::vector<Command*> orphans = Queue::startedCommands();
    lock.unlock();
    for (Command* orphan : orphans) {
      orphan->abandon(Error(CL_OUT_OF_RESOURCES, "it was still running when the process forked"));
    }
  }
}

}  // namespace weft::platform
