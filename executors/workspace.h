#pragma once

#include <memory>
#include <vector>

#include "executors/system/arena.h"
#include "executors/system/stack.h"
#include "executors/system/threads.h"

namespace weft::executors {

/// The stack that a job may use on a worker, and on a host thread, whose stack is not Weft's to choose.
inline constexpr size_t kWorkerStackBytes = size_t{8} << 20;
inline constexpr size_t kHostStackBytes = size_t{96} << 10;

/// Whether the calling thread can give a job that much, and still have room for a signal handler.
inline bool hasRoomForJobs() { return spareStackBytes() >= 2 * kHostStackBytes; }

/// What one thread keeps from launch to launch.
class Workspace {
 public:
  /// The base of what an executor keeps here.
  struct ExecutorState {
    virtual ~ExecutorState() = default;
    virtual void trim() {}
  };

  Arena localArena;
  Arena privateArena;

  /// Made on first use. A thread may serve several executors, since a kernel built with `-g` always runs on `fiber`.
  template <typename T>
  T& stateOf() {
    for (const std::unique_ptr<ExecutorState>& each : states_) {
      if (auto* own = dynamic_cast<T*>(each.get())) {
        return *own;
      }
    }
    return static_cast<T&>(*states_.emplace_back(std::make_unique<T>()));
  }

  /// Calls `work`, which must not throw, on a larger stack if a worker's own is too small.
  template <typename Work>
  void withStack(size_t bytes, const Work& work) {
    if (bytes <= kWorkerStackBytes) {
      work();
    } else {
      callOnStack(stack_, bytes + kHostStackBytes, work);
    }
  }

  void trim() {
    privateArena.trim();
    stack_.trim();
    for (const std::unique_ptr<ExecutorState>& each : states_) {
      each->trim();
    }
  }

 private:
  Arena stack_;
  std::vector<std::unique_ptr<ExecutorState>> states_;
};

}  // namespace weft::executors
