#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>

#include "compiler/checks.h"
#include "platform/kernel.h"
#include "platform/memory/image.h"

namespace weft::platform {

/// The memory that a launch may reach and whose size is known: its arguments, and its context's shared allocations.
class KnownObjects {
 public:
  struct ImageArgument {
    Ref<Image> image;
    const char* name;
    compiler::Argument::Access access;
  };

  explicit KnownObjects(const Kernel& kernel);

  const CheckedObject* arguments() const { return arguments_.data(); }

  /// A block reaches the arguments of the kernel that has enqueued it, through the pointers that it has captured.
  void inherit(std::shared_ptr<const KnownObjects> founder) {
    founder_ = founder.get() != this ? std::move(founder) : nullptr;
  }

  /// The one that holds `address`, or null. Any thread may call it.
  const CheckedObject* around(const std::byte* address);

  /// One image may be two arguments, of which one is read and the other written.
  const ImageArgument* imageOf(const ImageDescriptor* descriptor, bool writes) const;

  /// A line for a report, if `object` is a sub-buffer or another kernel's argument. Otherwise empty.
  std::string noteOn(const CheckedObject& object) const;

  /// Shared allocations may be freed between two runs of a recorded launch.
  void forgetAllocations() { allocations_.clear(); }

 private:
  void addArgument(const Kernel& kernel, size_t index);
  const CheckedObject* widestArgumentAround(const std::byte* address) const;

  Ref<Context> context_;
  std::string kernelName_;
  std::shared_ptr<const KnownObjects> founder_;
  std::deque<std::string> names_;
  std::vector<CheckedObject> arguments_;
  std::vector<ImageArgument> images_;
  std::map<const char*, std::string> notes_;
  std::mutex mutex_;
  std::map<uintptr_t, CheckedObject> allocations_;
};

}  // namespace weft::platform
