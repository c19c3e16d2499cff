#include "platform/commands/command_buffer.h"

namespace weft::platform {

bool CommandBuffer::has(SyncPoint point) const {
  const std::lock_guard lock(mutex_);
  return point >= 1 && point <= entries_.size();
}

bool CommandBuffer::isComplete() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::all_of(entries_, [](const Entry& entry) { return entry.command.isComplete; });
}

CommandBuffer::SyncPoint CommandBuffer::record(Prepared command, std::span<const SyncPoint> after, Queue::Fence fence,
                                               Ref<Object> handle) {
  const std::lock_guard lock(mutex_);
  require(!isFinal_, CL_INVALID_OPERATION, "the command buffer has been finalized");
  Entry entry{std::move(command), {after.begin(), after.end()}, std::move(handle)};
  if (barrier_ != 0) {
    entry.after.push_back(barrier_);
  }
  for (SyncPoint point = followsAll_; fence.followsEarlier && point <= entries_.size(); ++point) {
    entry.after.push_back(point);
  }
  for (const SyncPoint point : entries_.emplace_back(std::move(entry)).after) {
    entries_[point - 1].hasFollower = true;
  }
  if (fence.precedesLater || queue_->isInOrder()) {
    barrier_ = entries_.size();
  }
  if (fence.followsEarlier || queue_->isInOrder()) {
    followsAll_ = entries_.size();
  }
  return entries_.size();
}

void CommandBuffer::replace(std::map<SyncPoint, Prepared> commands) {
  // What is replaced goes after the lock, since a buffer's destructor callback may call back.
  const std::lock_guard lock(mutex_);
  for (auto& [point, command] : commands) {
    std::swap(entries_[point - 1].command, command);
  }
}

void CommandBuffer::finalize() {
  const std::lock_guard lock(mutex_);
  require(!isFinal_.exchange(true), CL_INVALID_OPERATION, "the command buffer has been finalized already");
}

Ref<Command> CommandBuffer::replay(Queue& queue, cl_command_type type, const Events& after) const {
  require(isFinal_, CL_INVALID_OPERATION, "the command buffer has not been finalized");
  require(isComplete(), CL_INVALID_OPERATION, "a kernel in the command buffer has an argument that is not set");
  std::unique_lock lock(mutex_);
  // By sync point, after one that stands for the start.
  std::vector<Queue::Step> steps;
  steps.reserve(entries_.size() + 2);
  const auto add = [&](std::unique_ptr<Work> work, Events events) -> Command& {
    return *steps.emplace_back(Queue::Step{make<Command>(queue, type, std::move(work)), std::move(events)}).command;
  };

  Command& start = add(nullptr, after);
  Events ends{&start};
  for (const Entry& entry : entries_) {
    Events events;
    for (const SyncPoint point : entry.after) {
      events.push_back(steps[point].command.get());
    }
    const std::unique_ptr<Work>& work = entry.command.work;
    Command& command = add(work ? work->clone() : nullptr, events.empty() ? Events{&start} : events);
    if (!entry.hasFollower) {
      ends.push_back(&command);
    }
  }
  lock.unlock();
  Command& whole = add(nullptr, ends);
  whole.measureFrom(start);
  queue.enqueueTogether(steps);
  return whole;
}

}  // namespace weft::platform
