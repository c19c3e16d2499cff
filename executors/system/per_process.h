#pragma once

#include <atomic>
#include <memory>

namespace weft::executors {

/// A number that changes in the child of each `fork`.
unsigned processGeneration();

/// An object with threads of its own, made on first use. The child of a `fork` has none of those threads, and may find
/// their locks held, so it abandons the object and makes another.
template <typename T>
class PerProcess {
 public:
  PerProcess() = default;
  PerProcess(const PerProcess&) = delete;
  PerProcess& operator=(const PerProcess&) = delete;
  ~PerProcess() {
    if (isCurrent(instance_)) {
      delete instance_.load();
    }
  }

  template <typename... Arguments>
  T& get(const Arguments&... arguments) {
    Instance* instance = instance_.load(std::memory_order_acquire);
    if (!isCurrent(instance)) {
      auto fresh = std::make_unique<Instance>(arguments...);
      if (instance_.compare_exchange_strong(instance, fresh.get())) {
        instance = fresh.release();
      }
    }
    return instance->value;
  }

 private:
  struct Instance {
    template <typename... Arguments>
    explicit Instance(const Arguments&... arguments) : value(arguments...) {}

    unsigned generation = processGeneration();
    T value;
  };

  static bool isCurrent(const Instance* instance) {
    return instance != nullptr && instance->generation == processGeneration();
  }

  std::atomic<Instance*> instance_ = nullptr;
};

}  // namespace weft::executors
