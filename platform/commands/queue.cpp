#include "platform/commands/queue.h"

#include "platform/limits.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

executors::BriefMutex forAllQueues;
boost::intrusive::list<Queue> allQueues;

}  // namespace

Queue::Queue(Context& context, Device& device, cl_command_queue_properties flags,
             std::vector<cl_queue_properties> properties)
    : ContextObject(kKind, context),
      device_(device),
      flags_(flags),
      properties_(std::move(properties)),
      isTimed_(profiles() || !settings().launchLogFile.empty() || !settings().traceFile.empty()) {
  const GraphLock lock(forAllQueues);
  allQueues.push_back(*this);
}

Queue::~Queue() {
  const GraphLock lock(forAllQueues);
  allQueues.erase(allQueues.iterator_to(*this));
}

void Queue::enqueue(Command& command, const Events& after, Fence fence) {
  recoverFromFork();
  ReadyCommands ready;
  enqueue(command, after, fence, ready);
  Command::startAll(ready);
}

void Queue::enqueue(Command& command, const Events& after, Fence fence, ReadyCommands& ready) {
  linkTo(command, after);
  const GraphLock lock(mutex_);
  admit(command, fence, ready);
}

void Queue::enqueueTogether(std::span<const Step> steps) {
  recoverFromFork();
  ReadyCommands ready;
  for (const Step& step : steps) {
    linkTo(*step.command, step.after);
  }
  GraphLock lock(mutex_);
  for (const Step& step : steps) {
    admit(*step.command, {}, ready);
  }
  lock.unlock();
  Command::startAll(ready);
}

void Queue::linkTo(Command& command, const Events& after) try {
  for (Event* event : after) {
    const GraphLock lock(event->mutex_);
    command.dependOn(*event);
  }
} catch (const std::bad_alloc&) {
  doom(command);
}

uint64_t Queue::capacity() const {
  for (size_t index = 0; index + 1 < properties_.size(); index += 2) {
    if (properties_[index] == CL_QUEUE_SIZE) {
      return properties_[index + 1];
    }
  }
  return kUsualDeviceQueueBytes;
}

std::shared_ptr<void> Queue::occupy(uint64_t bytes) {
  const bool fits = (occupied_ += bytes) <= capacity();
  const std::shared_ptr<void> room(this, [self = Ref(this), bytes](void*) { self->occupied_ -= bytes; });
  return fits ? room : nullptr;
}

void Queue::admit(Command& command, Fence fence, ReadyCommands& ready) {
  command.retain();
  try {
    const bool followsAll = isInOrder() || fence.followsEarlier;
    if (barrier_ != nullptr) {
      command.dependOn(*barrier_);
    }
    for (auto earlier = unfinished_.rbegin(); followsAll && earlier != unfinished_.rend(); ++earlier) {
      command.dependOn(*earlier);
      if (earlier->followsAll_) {
        break;
      }
    }
    command.followsAll_ = followsAll;
  } catch (const std::bad_alloc&) {
    doom(command);
  }
  command.position_ = ++enqueued_;
  unfinished_.push_back(command);
  if (fence.precedesLater && !isInOrder()) {
    barrier_ = &command;
  }
  if (command.unblock(CL_COMPLETE)) {
    ready.push(command);
  }
}

void Queue::doom(Command& command) {
  command.isDoomed_ = true;
  noteFailure(CL_OUT_OF_HOST_MEMORY);
}

void Queue::lockAll() {
  forAllQueues.lock();
  for (Queue& queue : allQueues) {
    queue.mutex_.lock();
  }
}

void Queue::unlockAll() {
  for (Queue& queue : allQueues) {
    queue.mutex_.unlock();
  }
  forAllQueues.unlock();
}

void Queue::remove(Command& command) {
  unfinished_.erase(unfinished_.iterator_to(command));
  if (barrier_ == &command) {
    barrier_ = nullptr;
  }
}

void Queue::finish() {
  recoverFromFork();
  GraphLock lock(mutex_);
  if (unfinished_.empty()) {
    return;
  }
  Ref<Command> last = unfinished_.back();
  lock.unlock();
  if (!last->followsAll_) {
    last = make<Command>(*this, CL_COMMAND_MARKER, nullptr);
    enqueue(*last, {}, {.followsEarlier = true});
  }
  last->awaitEnd();
}

void Queue::finishUsersOf(const Context& context, const Extent& memory) {
  recoverFromFork();
  std::vector<Ref<Command>> users;
  GraphLock lock(forAllQueues);
  for (Queue& queue : allQueues) {
    const GraphLock commands(queue.mutex_);
    for (Command& command : queue.unfinished_) {
      if (&command.context() == &context && command.mayUse(memory)) {
        users.emplace_back(command);
      }
    }
  }
  lock.unlock();
  // The last is likely to end last, and then this thread sleeps only once.
  std::for_each(users.rbegin(), users.rend(), [](const Ref<Command>& user) { user->awaitEnd(); });
}

std::vector<Command*> Queue::startedCommands() {
  std::vector<Command*> started;
  for (Queue& queue : allQueues) {
    for (Command& command : queue.unfinished_) {
      if (command.blockers_ == 0) {
        started.push_back(&command);
      }
    }
  }
  return started;
}

}  // namespace weft::platform
