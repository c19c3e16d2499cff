#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>

namespace weft::platform {

class Context;
class Object;

/// What a `cl_mem`, a `cl_event` and so on point to. Handles are never freed, and are reused as late as possible, so
/// that one that is stale or foreign can be told from a good one.
struct Handle {
  const void* dispatch;  ///< Where the ICD loader looks for it.
  std::atomic<Object*> object;
  std::atomic<uint32_t> applicationReferences;
  std::atomic<uint32_t> serial;  ///< Changes when the object dies.
  Handle* nextFree;

  /// Call before the first handle is made.
  static void useDispatchTable(const void* table);
  /// The object behind `address`, or null if that is not the handle of a living one. It reads no foreign memory.
  static Object* find(const void* address);
  /// Retains and returns the object that had `oldSerial`, or null if that has died or is dying.
  Object* retainObject(uint32_t oldSerial) const;
};

/// The base of everything that an application can hold.
class Object {
 public:
  enum class Kind : uint8_t {
    Platform,
    Device,
    Context,
    Queue,
    Memory,
    Sampler,
    Program,
    Kernel,
    Event,
    CommandBuffer,
    MutableCommand
  };

  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  Kind kind() const { return kind_; }
  /// The context that is told of mistakes made with this object.
  virtual Context* owner() { return nullptr; }
  virtual bool hasDestructorCallbacks() const { return false; }

  /// Made on first use, since most events never need one.
  Handle& handle();

  void retain() { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) {
      destroy();
    }
  }

 protected:
  explicit Object(Kind kind) : kind_(kind) {}
  virtual ~Object();

 private:
  friend Handle;

  void destroy();

  std::atomic<Handle*> handle_ = nullptr;
  std::atomic<uint32_t> references_ = 0;
  const Kind kind_;
};

/// While one lives, an object with destructor callbacks that this thread is the last to release dies on another.
class DestructionElsewhere {
 public:
  DestructionElsewhere();
  DestructionElsewhere(const DestructionElsewhere&) = delete;
  DestructionElsewhere& operator=(const DestructionElsewhere&) = delete;
  ~DestructionElsewhere();
};

/// Keeps an object alive.
template <typename T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_ != nullptr) {
      object_->retain();
    }
  }
  Ref(T& object) : Ref(&object) {}
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) {
      object_->release();
    }
  }

  /// Takes over a reference that has been counted already.
  static Ref adopt(T* object) {
    Ref ref;
    ref.object_ = object;
    return ref;
  }

  T* get() const { return object_; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }
  bool operator==(const Ref&) const = default;

 private:
  T* object_ = nullptr;
};

template <typename T, typename... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return new T(std::forward<Arguments>(arguments)...);
}

/// Names an object without keeping it alive.
template <typename T>
class WeakRef {
 public:
  WeakRef() = default;
  explicit WeakRef(T& object) : handle_(&object.handle()), serial_(handle_->serial) {}

  bool isSet() const { return handle_ != nullptr; }
  /// Null if the object has died.
  Ref<T> lock() const { return Ref<T>::adopt(static_cast<T*>(handle_->retainObject(serial_))); }

 private:
  Handle* handle_ = nullptr;
  uint32_t serial_ = 0;
};

/// What an application wants called when an object dies, latest first.
class DestructorCallbacks {
 public:
  DestructorCallbacks() = default;
  DestructorCallbacks(const DestructorCallbacks&) = delete;
  DestructorCallbacks& operator=(const DestructorCallbacks&) = delete;
  ~DestructorCallbacks();

  void add(std::function<void()> callback);
  bool isEmpty() const { return latest_ == nullptr; }

 private:
  struct Entry {
    std::function<void()> callback;
    Entry* earlier;
  };

  std::atomic<Entry*> latest_ = nullptr;
};

}  // namespace weft::platform
