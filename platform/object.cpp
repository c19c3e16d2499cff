#include "platform/object.h"

#include <pthread.h>

#include <array>
#include <memory>
#include <span>

#include "executors/system/waiting.h"
#include "platform/callbacks.h"
#include "platform/service_threads.h"

namespace weft::platform {
namespace {

/// Slabs of handles, each twice the size of the one before.
class HandleTable {
 public:
  executors::BriefMutex mutex;
  const void* dispatch = nullptr;

  Handle& take() {
    if (freeCount_ < kFewestFree) {
      grow();
    }
    --freeCount_;
    return *std::exchange(oldestFree_, oldestFree_->nextFree);
  }

  void giveBack(Handle& handle) {
    (freeCount_++ == 0 ? oldestFree_ : newestFree_->nextFree) = &handle;
    newestFree_ = &handle;
  }

  bool contains(const void* address) const {
    for (size_t slab = 0; slab < slabCount_.load(std::memory_order_acquire); ++slab) {
      const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(slabs_[slab]);
      if (offset < sizeOfSlab(slab) * sizeof(Handle)) {
        return offset % sizeof(Handle) == 0;
      }
    }
    return false;
  }

 private:
  /// At least this many objects are made before a handle is used again.
  static constexpr size_t kFewestFree = 256;

  static size_t sizeOfSlab(size_t slab) { return 2 * kFewestFree << slab; }

  void grow() {
    const size_t slab = slabCount_;
    slabs_.at(slab) = new Handle[sizeOfSlab(slab)]();
    for (Handle& handle : std::span(slabs_[slab], sizeOfSlab(slab))) {
      handle.dispatch = dispatch;
      giveBack(handle);
    }
    ++slabCount_;
  }

  std::array<Handle*, 32> slabs_{};
  std::atomic<size_t> slabCount_ = 0;
  Handle* oldestFree_ = nullptr;
  Handle* newestFree_ = nullptr;
  size_t freeCount_ = 0;
};

constinit HandleTable table;

thread_local unsigned destructionsElsewhere = 0;

}  // namespace

void Handle::useDispatchTable(const void* dispatch) {
  table.dispatch = dispatch;
  const auto unlock = [] { table.mutex.unlock(); };
  pthread_atfork([] { table.mutex.lock(); }, unlock, unlock);
}

Object* Handle::find(const void* address) {
  return table.contains(address) ? static_cast<const Handle*>(address)->object.load() : nullptr;
}

Object* Handle::retainObject(uint32_t oldSerial) const {
  // A dying object takes this lock after it has changed the serial, and before its memory is freed.
  const std::lock_guard lock(table.mutex);
  Object* found = serial == oldSerial ? object.load() : nullptr;
  uint32_t count = found != nullptr ? found->references_.load() : 0;
  while (count > 0 && !found->references_.compare_exchange_weak(count, count + 1)) {
  }
  return count > 0 ? found : nullptr;
}

Handle& Object::handle() {
  if (handle_.load(std::memory_order_acquire) == nullptr) {
    const std::lock_guard lock(table.mutex);
    if (handle_ == nullptr) {
      Handle& fresh = table.take();
      fresh.object.store(this, std::memory_order_release);
      handle_.store(&fresh, std::memory_order_release);
    }
  }
  return *handle_;
}

void Object::destroy() {
  if (hasDestructorCallbacks() && destructionsElsewhere > 0) {
    deliver(postDestruction, [this] { delete this; });
  } else {
    delete this;
  }
}

Object::~Object() {
  if (Handle* handle = handle_) {
    handle->object.store(nullptr, std::memory_order_release);
    ++handle->serial;
    const std::lock_guard lock(table.mutex);
    table.giveBack(*handle);
  }
}

DestructionElsewhere::DestructionElsewhere() { ++destructionsElsewhere; }

DestructionElsewhere::~DestructionElsewhere() { --destructionsElsewhere; }

DestructorCallbacks::~DestructorCallbacks() {
  for (std::unique_ptr<Entry> entry(latest_); entry; entry.reset(entry->earlier)) {
    entry->callback();
  }
}

void DestructorCallbacks::add(std::function<void()> callback) {
  auto* entry = new Entry{std::move(callback), latest_};
  while (!latest_.compare_exchange_weak(entry->earlier, entry)) {
  }
}

}  // namespace weft::platform
