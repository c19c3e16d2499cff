#pragma once

#include "platform/commands/family.h"
#include "platform/commands/range.h"

namespace weft::platform {

/// What a launch that a kernel has enqueued gets from that kernel's.
struct Inheritance {
  std::shared_ptr<Family> family;
  std::shared_ptr<const void> literal;
  std::shared_ptr<void> room;  ///< In its queue.
};

/// The commands that the work-items of one launch enqueue. They are only noted until the launch has ended, which is a
/// time that all three wait flags allow. A copy starts afresh, with the queues that there are by then.
class Children {
 public:
  Children(const Kernel& parent, const Device& device, Inheritance inheritance);
  Children(const Children& other);
  Children& operator=(const Children&) = delete;

  uint64_t serve(Request request, const RequestWords& words) noexcept;

  /// These two are for when the work-items have ended. The first settles the user events that they have set.
  void settleEvents();
  void prepare();
  std::span<const Queue::Step> steps() const { return steps_; }
  /// Null if there is no queue on the device.
  Family* familyIfAny() const { return inheritance_.family.get(); }

 private:
  using DeviceEvents = std::vector<std::shared_ptr<DeviceEvent>>;

  /// A kernel if it has a block, and otherwise a marker.
  struct Note {
    Queue* queue = nullptr;
    std::shared_ptr<void> room;
    DeviceEvents after;
    std::shared_ptr<DeviceEvent> event;
    const Kernel* block = nullptr;
    Range range;
    std::shared_ptr<const void> literal;
    std::vector<uint64_t> localBytes;
  };

  Family& family() const { return *inheritance_.family; }
  uint64_t answer(Request request, const RequestWords& words);
  uint64_t answerAboutEvent(Request request, const RequestWords& words);
  void noteKernel(const RequestWords& words);
  void note(Note note, uint64_t queue, uint64_t bytes, std::span<const uint64_t, 3> eventWords);
  std::unique_ptr<Work> workFor(Note& note) const;

  // For copies, which are made only while a command buffer holds the kernel.
  Program& program_;
  const Device& device_;

  const Inheritance inheritance_;
  const bool tellsCauses_;  ///< Only a program that was built with `-g` learns why an enqueue has failed.

  // Under the family's lock.
  std::vector<Note> notes_;
  std::vector<std::pair<Ref<UserEvent>, cl_int>> statuses_;

  std::vector<Queue::Step> steps_;
};

}  // namespace weft::platform
