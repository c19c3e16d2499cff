#include "platform/service_threads.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

#include "executors/system/per_process.h"
#include "executors/system/threads.h"

namespace weft::platform {
namespace {

constexpr size_t kStackBytes = size_t{8} << 20;
constexpr size_t kMostHostFunctions = 256;

/// Its threads never end, so it must never be destroyed once it has been used.
class Service {
 public:
  Service(const char* name, size_t mostThreads) : name_(name), mostThreads_(mostThreads) {}

  void post(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    if (tasks_.size() >= idle_ && threads_.size() < mostThreads_) {
      try {
        threads_.emplace_back(executors::Thread::Options{name_, kStackBytes}, [this] { serve(); });
        ++idle_;
      } catch (const std::system_error&) {
        if (threads_.empty()) {
          throw;
        }
      }
    }
    tasks_.push_back(std::move(task));
    hasTask_.notify_one();
  }

 private:
  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      hasTask_.wait(lock, [&] { return !tasks_.empty(); });
      std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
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
  std::deque<std::function<void()>> tasks_;
  size_t idle_ = 0;
  std::deque<executors::Thread> threads_;
};

executors::PerProcess<Service> callbacks;
executors::PerProcess<Service> destructions;
executors::PerProcess<Service> hostFunctions;
executors::PerProcess<Service> compiles;

}  // namespace

void postCallback(std::function<void()> callback) { callbacks.get("weft-callback", 1).post(std::move(callback)); }

void postDestruction(std::function<void()> destruction) {
  destructions.get("weft-destructor", 1).post(std::move(destruction));
}

void postHostFunction(std::function<void()> function) {
  hostFunctions.get("weft-host", kMostHostFunctions).post(std::move(function));
}

void postCompile(std::function<void()> compile) { compiles.get("weft-compile", 1).post(std::move(compile)); }

}  // namespace weft::platform
