#include "platform/service_threads.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

#include "compiler/concurrency.h"
#include "executors/system/per_process.h"
#include "executors/system/threads.h"
#include "platform/machine.h"
#include "platform/platform.h"

namespace weft::platform {
namespace {

constexpr size_t kStackBytes = size_t{8} << 20;
constexpr size_t kMostHostFunctions = 256;
constexpr unsigned kMostCompileThreads = 16;

/// Its threads never end, so it must never be destroyed once it has been used.
class Service {
 public:
  Service(const char* name, size_t mostThreads) : name_(name), mostThreads_(mostThreads) {}

  void post(std::function<void()> task, Heat heat = nullptr) {
    const std::lock_guard lock(mutex_);
    if (tasks_.size() >= idle_ && threads_.size() < mostThreads_) {
      try {
        threads_.emplace_back(executors::Thread::Options{name_, kStackBytes, Platform::get().cpus()},
                              [this] { serve(); });
        ++idle_;
      } catch (const std::system_error&) {
        if (threads_.empty()) {
          throw;
        }
      }
    }
    tasks_.push_back({std::move(task), std::move(heat)});
    hasTask_.notify_one();
  }

 private:
  struct Task {
    std::function<void()> run;
    Heat heat;  ///< Of all the tasks of a service, or of none.
  };

  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      hasTask_.wait(lock, [&] { return !tasks_.empty(); });
      const auto next = !tasks_.front().heat
                            ? tasks_.begin()
                            : std::ranges::max_element(tasks_, {}, [](const Task& each) { return each.heat(); });
      std::function<void()> task = std::move(next->run);
      tasks_.erase(next);
      --idle_;
      lock.unlock();
      std::exchange(task, nullptr)();
      lock.lock();
      ++idle_;
    }
  }

  const char* name_;
  const size_t mostThreads_;
  std::mutex mutex_;
  std::condition_variable hasTask_;
  std::deque<Task> tasks_;
  size_t idle_ = 0;
  std::deque<executors::Thread> threads_;
};

executors::PerProcess<Service> callbacks;
executors::PerProcess<Service> destructions;
executors::PerProcess<Service> hostFunctions;
executors::PerProcess<Service> compiles;
executors::PerProcess<Service> urgentCompiles;

}  // namespace

void postCallback(std::function<void()> callback) { callbacks.get("weft-callback", 1).post(std::move(callback)); }

void postDestruction(std::function<void()> destruction) {
  destructions.get("weft-destructor", 1).post(std::move(destruction));
}

void postHostFunction(std::function<void()> function) {
  hostFunctions.get("weft-host", kMostHostFunctions).post(std::move(function));
}

void postCompile(std::function<void()> compile, Heat heat) {
  // One turn is left for the compile of a quick variant.
  static const size_t threads = std::clamp(usableCpus(Platform::get().cpus().size()) / 2, 1U,
                                           std::min(kMostCompileThreads, compiler::mostCompilesAtOnce() - 1));
  compiles.get("weft-compile", threads).post(std::move(compile), std::move(heat));
}

void postUrgentCompile(std::function<void()> compile) {
  urgentCompiles.get("weft-compile", kMostCompileThreads).post(std::move(compile));
}

}  // namespace weft::platform
