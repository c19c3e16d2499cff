#pragma once

#include <map>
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

  struct Prepared {
    std::unique_ptr<Work> work;  ///< It may be null.
    bool isComplete = true;      ///< If not, it must be replaced before the buffer is enqueued.
  };

  CommandBuffer(Queue& queue, std::vector<cl_properties> properties)
      : ContextObject(kKind, queue.context()), queue_(queue), properties_(std::move(properties)) {}

  Queue& queue() const { return *queue_; }
  const std::vector<cl_properties>& properties() const { return properties_; }
  bool isFinal() const { return isFinal_; }
  bool isComplete() const;
  bool has(SyncPoint point) const;

  /// `handle`, if any, is what the application calls the command by, and is kept alive.
  SyncPoint record(Prepared command, std::span<const SyncPoint> after, Queue::Fence fence, Ref<Object> handle = {});
  /// For later enqueues.
  void replace(std::map<SyncPoint, Prepared> commands);
  void finalize();
  /// Returns a command of `type` that ends when all of them have.
  Ref<Command> replay(Queue& queue, cl_command_type type, const Events& after) const;

 private:
  struct Entry {
    Prepared command;
    std::vector<SyncPoint> after;
    Ref<Object> handle;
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
