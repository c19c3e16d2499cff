#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "platform/commands/queue.h"

namespace weft::platform {

/// Commands that have been checked and prepared once, to be enqueued many times.
class CommandBuffer final : public ContextObject {
 public:
  static constexpr Kind kKind = Kind::CommandBuffer;
  /// Names a recorded command. They count from 1.
  using SyncPoint = uint32_t;

  CommandBuffer(Queue& queue, std::vector<cl_properties> properties)
      : ContextObject(kKind, queue.context()), queue_(queue), properties_(std::move(properties)) {}

  Queue& queue() const { return *queue_; }
  const std::vector<cl_properties>& properties() const { return properties_; }
  bool isFinal() const { return isFinal_; }
  bool has(SyncPoint point) const;

  /// `work` may be null.
  SyncPoint record(std::unique_ptr<Work> work, std::span<const SyncPoint> after, Queue::Fence fence);
  void finalize();
  /// Returns a command of `type` that ends when all of them have.
  Ref<Command> replay(Queue& queue, cl_command_type type, const Events& after) const;

 private:
  struct Entry {
    std::unique_ptr<Work> work;
    std::vector<SyncPoint> after;
    bool hasFollower = false;
  };

  const Ref<Queue> queue_;
  const std::vector<cl_properties> properties_;
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
  SyncPoint barrier_ = 0;     ///< The latest that precedes all later ones, if any does.
  SyncPoint followsAll_ = 1;  ///< The latest that follows all earlier ones.
  std::atomic<bool> isFinal_ = false;
};

}  // namespace weft::platform
