#include "platform/commands/graph.h"

#include <pthread.h>

#include "platform/commands/queue.h"

namespace weft::platform {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration kForkPatience = 1s;

alignas(64) executors::BriefMutex forUserEvents;
alignas(64) std::atomic<bool> hasOrphans;

void lockGraph() {
  Queue::lockAll();
  forUserEvents.lock();
}

void unlockGraph() {
  forUserEvents.unlock();
  Queue::unlockAll();
}

void beforeFork() {
  const Clock::time_point deadline = Clock::now() + kForkPatience;
  lockGraph();
  while (!Queue::startedCommands().empty() && Clock::now() < deadline) {
    unlockGraph();
    std::this_thread::sleep_for(1ms);
    lockGraph();
  }
}

}  // namespace

executors::BriefMutex& userEventMutex() { return forUserEvents; }

void guardGraphAgainstFork() {
  const auto inChild = [] {
    hasOrphans = true;
    unlockGraph();
  };
  pthread_atfork(beforeFork, unlockGraph, inChild);
}

void recoverFromFork() {
  if (!hasOrphans.load(std::memory_order_relaxed)) {
    return;
  }
  lockGraph();
  const std::vector<Command*> orphans = hasOrphans.exchange(false) ? Queue::startedCommands() : std::vector<Command*>();
  unlockGraph();
  for (Command* orphan : orphans) {
    orphan->abandon(Error(CL_OUT_OF_RESOURCES, "it was still running when the process forked"));
  }
}

}  // namespace weft::platform
