#include "platform/commands/command_buffer.h"

namespace weft::platform {

bool CommandBuffer::has(SyncPoint point) const {
  const std::lock_guard lock(mutex_);
  return point >= 1 && point <= entries_.size();
}

CommandBuffer::SyncPoint CommandBuffer::record(std::unique_ptr<Work> work, std::span<const SyncPoint> after,
                                               Queue::Fence fence) {
  const std::lock_guard lock(mutex_);
  require(!isFinal_, CL_INVALID_OPERATION, "the command buffer has been finalized");
  Entry entry{std::move(work), {after.begin(), after.end()}};
  if (barrier_ != 0) {
    entry.after.push_back(barrier_);
  }
  for (SyncPoint point = barrier_ + 1; fence.followsEarlier && point <= entries_.size(); ++point) {
    entry.after.push_back(point);
  }
  for (const SyncPoint point : entries_.emplace_back(std::move(entry)).after) {
    entries_[point - 1].hasFollower = true;
  }
  if (fence.precedesLater || queue_->isInOrder()) {
    barrier_ = entries_.size();
  }
  return entries_.size();
}

void CommandBuffer::finalize() {
  const std::lock_guard lock(mutex_);
  require(!isFinal_.exchange(true), CL_INVALID_OPERATION, "the command buffer has been finalized already");
}

Ref<Command> CommandBuffer::replay(Queue& queue, cl_command_type type, const Events& after) const {
  require(isFinal_, CL_INVALID_OPERATION, "the command buffer has not been finalized");
  // By sync point, after one that stands for the start.
  std::vector<Ref<Command>> commands;
  commands.reserve(1 + entries_.size());
  const auto enqueue = [&](std::unique_ptr<Work> work, const Events& events) -> Command& {
    queue.enqueue(*commands.emplace_back(make<Command>(queue, type, std::move(work))), events, {});
    return *commands.back();
  };

  Command& start = enqueue(nullptr, after);
  Events ends{&start};
  for (const Entry& entry : entries_) {
    Events events;
    for (const SyncPoint point : entry.after) {
      events.push_back(commands[point].get());
    }
    Command& command = enqueue(entry.work ? entry.work->clone() : nullptr, events.empty() ? Events{&start} : events);
    if (!entry.hasFollower) {
      ends.push_back(&command);
    }
  }
  Ref<Command> whole = make<Command>(queue, type, nullptr);
  whole->measureFrom(start);
  queue.enqueue(*whole, ends, {});
  return whole;
}

}  // namespace weft::platform
