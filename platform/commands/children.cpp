#include "platform/commands/children.h"

#include "platform/commands/kernel_launch.h"
#include "platform/limits.h"

namespace weft::platform {
namespace {

/// OpenCL C's `CLK_` codes.
enum Refusal : int16_t {
  kOutOfResources = -5,
  kInvalidArgumentSize = -51,
  kInvalidWaitList = -57,
  kNoEvent = -100,
  kEnqueueFailure = -101,
  kInvalidQueue = -102,
  kInvalidRange = -160,
  kQueueFull = -161,
};

constexpr uint64_t kNullEvent = ~uint64_t{0};

void refuseUnless(bool condition, Refusal refusal) {
  if (!condition) {
    throw Error(refusal, "a kernel's command is refused");
  }
}

Range readRange(const Kernel& block, const Device& device, uint64_t address) {
  const NdRange& given = *std::bit_cast<const NdRange*>(address);
  refuseUnless(given.dimensions >= 1 && given.dimensions <= 3, kInvalidRange);
  Range range{.dimensions = given.dimensions};
  Size3 localSize{1, 1, 1};
  uint64_t items = 1;
  for (size_t axis = 0; axis < range.dimensions; ++axis) {
    range.globalSize[axis] = given.globalSize[axis];
    range.globalOffset[axis] = given.offset[axis];
    localSize[axis] = given.localSize[axis];
    refuseUnless(!__builtin_mul_overflow(items, given.globalSize[axis], &items) && items <= kMaxWorkItems &&
                     given.offset[axis] <= UINT64_MAX - given.globalSize[axis] && localSize[axis] <= kMaxGroupSize,
                 kInvalidRange);
    const bool isUniform = localSize[axis] == 0 || given.globalSize[axis] % localSize[axis] == 0;
    refuseUnless(isUniform || !block.signatureOn(device).needsUniformGroups, kInvalidRange);
  }
  refuseUnless(volume(localSize) <= block.maxGroupSize(device), kInvalidRange);
  range.localSize = volume(localSize) > 0 || items == 0 ? localSize : chooseLocalSize(block, device, range.globalSize);
  return range;
}

/// Clang's literals start with their size.
uint64_t sizeOfLiteral(uint64_t address, uint64_t given) {
  return given != 0 || address == 0 ? given : *std::bit_cast<const uint32_t*>(address);
}

std::shared_ptr<const void> copyLiteral(uint64_t address, uint64_t bytes) {
  constexpr std::align_val_t kAlignment{kMaxAlignment};
  const std::shared_ptr<void> copy(operator new(bytes, kAlignment),
                                   [](void* memory) { operator delete(memory, kAlignment); });
  std::copy_n(std::bit_cast<const std::byte*>(address), address != 0 ? bytes : 0, static_cast<std::byte*>(copy.get()));
  return copy;
}

Inheritance orNewFamily(Inheritance inheritance, const Kernel& parent, const Device& device) {
  return inheritance.family ? std::move(inheritance) : Inheritance{Family::found(parent.program(), device)};
}

}  // namespace

Children::Children(const Kernel& parent, const Device& device, Inheritance inheritance)
    : program_(parent.program()),
      device_(device),
      inheritance_(orNewFamily(std::move(inheritance), parent, device)),
      tellsCauses_(parent.signature().hasDebugInformation) {}

Children::Children(const Children& other)
    : program_(other.program_),
      device_(other.device_),
      inheritance_{Family::found(program_, device_)},
      tellsCauses_(other.tellsCauses_) {}

uint64_t Children::serve(Request request, const RequestWords& words) noexcept {
  cl_int refusal = kOutOfResources;
  try {
    refuseUnless(inheritance_.family != nullptr, kInvalidQueue);
    if (request == Request::DefaultQueue) {
      return std::bit_cast<uint64_t>(family().defaultQueue.get());
    }
    const std::lock_guard lock(family().mutex);
    return answer(request, words);
  } catch (const Error& error) {
    refusal = error.code();
  } catch (const std::exception&) {
    refusal = kOutOfResources;
  }
  if (request == Request::EnqueueKernel || request == Request::EnqueueMarker) {
    return tellsCauses_ ? refusal : kEnqueueFailure;
  }
  return request == Request::CreateUserEvent ? kNullEvent : 0;
}

uint64_t Children::answer(Request request, const RequestWords& words) {
  const Device& device = family().queues.front()->device();
  switch (request) {
    case Request::EnqueueKernel:
      noteKernel(words);
      return 0;
    case Request::EnqueueMarker:
      refuseUnless(words[1] > 0, kInvalidWaitList);
      note({}, words[0], 0, std::span(words).subspan<1, 3>());
      return 0;
    case Request::CreateUserEvent: {
      const Ref<UserEvent> event = make<UserEvent>(family().attachment.program().context());
      const uint64_t handle = family().add(std::make_shared<DeviceEvent>(event.get()));
      return handle != 0 ? handle : kNullEvent;
    }
    case Request::LargestGroup:
      return family().block(words[0]).maxGroupSize(device);
    case Request::GroupMultiple:
      return std::min<uint64_t>(kPreferredGroupMultiple, family().block(words[0]).maxGroupSize(device));
    case Request::SubGroupCount: {
      const Kernel& block = family().block(words[1]);
      return executors::divideUp(volume(*readRange(block, device, words[0]).localSize), block.signature().subGroupSize);
    }
    case Request::SubGroupSize:
      return family().block(words[1]).signature().subGroupSize;
    default:
      return answerAboutEvent(request, words);
  }
}

uint64_t Children::answerAboutEvent(Request request, const RequestWords& words) {
  const std::shared_ptr<DeviceEvent> known = family().event(words[0]);
  if (!known) {
    return 0;
  }
  const bool isUsers = known->event && known->event->command() == nullptr;
  if (request == Request::RetainEvent) {
    ++known->references;
  } else if (request == Request::ReleaseEvent && --known->references == 0) {
    family().events.erase(words[0]);
  } else if (request == Request::SetUserEventStatus && isUsers && static_cast<cl_int>(words[1]) <= CL_COMPLETE) {
    statuses_.emplace_back(static_cast<UserEvent*>(known->event.get()), static_cast<cl_int>(words[1]));
  } else if (request == Request::CaptureProfile && !isUsers && words[2] != 0) {
    auto* place = std::bit_cast<uint64_t*>(words[2]);
    known->event ? known->event->command()->writeDurationsTo(place) : known->durationPlaces.push_back(place);
  }
  return 1;
}

void Children::noteKernel(const RequestWords& words) {
  const auto [queue, flags, range, waitCount, waitList, eventPlace, number, literal, localCount, localSizes,
              literalSize] = words;
  const Device& device = family().queues.front()->device();
  const Kernel& block = family().block(number);
  refuseUnless(localCount + 1 == block.signature().arguments.size(), kInvalidArgumentSize);
  const std::span localBytes(std::bit_cast<const uint64_t*>(localSizes), localCount);
  uint64_t allLocalBytes = block.localBytes(device);
  for (const uint64_t bytes : localBytes) {
    refuseUnless(bytes > 0, kInvalidArgumentSize);
    refuseUnless(bytes <= kLocalMemoryBytes && (allLocalBytes += bytes) <= kLocalMemoryBytes, kOutOfResources);
  }
  const uint64_t literalBytes = sizeOfLiteral(literal, literalSize);
  note({.block = &block,
        .range = readRange(block, device, range),
        .literal = copyLiteral(literal, literalBytes),
        .localBytes = {localBytes.begin(), localBytes.end()}},
       queue, literalBytes, std::span(words).subspan<3, 3>());
}

void Children::note(Note note, uint64_t queue, uint64_t bytes, std::span<const uint64_t, 3> eventWords) {
  const std::span waitList(std::bit_cast<const uint64_t*>(eventWords[1]), eventWords[0]);
  auto* eventPlace = std::bit_cast<uint64_t*>(eventWords[2]);
  note.queue = family().queue(queue);
  refuseUnless(note.queue != nullptr, kInvalidQueue);
  refuseUnless(waitList.empty() == (waitList.data() == nullptr), kInvalidWaitList);
  for (const uint64_t handle : waitList) {
    refuseUnless(note.after.emplace_back(family().event(handle)) != nullptr, kInvalidWaitList);
  }
  note.room = note.queue->occupy(kDeviceCommandBytes + bytes);
  refuseUnless(note.room != nullptr, kQueueFull);
  if (eventPlace != nullptr) {
    note.event = std::make_shared<DeviceEvent>();
    const uint64_t handle = family().add(note.event);
    refuseUnless(handle != 0, kNoEvent);
    *eventPlace = handle;
  }
  notes_.push_back(std::move(note));
}

void Children::settleEvents() {
  for (const auto& [event, status] : statuses_) {
    if (event->poll() > CL_COMPLETE) {
      event->finish(status);
    }
  }
}

std::unique_ptr<Work> Children::workFor(Note& note) const {
  if (note.block == nullptr || volume(note.range.globalSize) == 0) {
    return nullptr;
  }
  const Ref<Kernel> kernel = make<Kernel>(note.block);
  kernel->setSharedPointer(0, note.literal.get());
  for (size_t index = 0; index < note.localBytes.size(); ++index) {
    kernel->setLocalBytes(index + 1, note.localBytes[index]);
  }
  return std::make_unique<KernelLaunch>(
      *kernel, note.queue->device(), note.range,
      Inheritance{inheritance_.family, std::move(note.literal), std::move(note.room)});
}

void Children::prepare() {
  if (notes_.empty()) {
    return;
  }
  // This may compile, so it comes before the lock.
  for (Note& note : notes_) {
    const cl_command_type type = note.block != nullptr ? CL_COMMAND_NDRANGE_KERNEL : CL_COMMAND_MARKER;
    steps_.push_back({make<Command>(*note.queue, type, workFor(note))});
  }
  const std::lock_guard lock(family().mutex);
  for (size_t index = 0; index < notes_.size(); ++index) {
    for (const std::shared_ptr<DeviceEvent>& earlier : notes_[index].after) {
      require(bool(earlier->event), CL_INVALID_EVENT,
              "a kernel waits for an event of a launch that is not its ancestor");
      steps_[index].after.push_back(earlier->event.get());
    }
    if (DeviceEvent* known = notes_[index].event.get()) {
      known->event = steps_[index].command.get();
      for (uint64_t* place : known->durationPlaces) {
        steps_[index].command->writeDurationsTo(place);
      }
    }
  }
}

}  // namespace weft::platform
