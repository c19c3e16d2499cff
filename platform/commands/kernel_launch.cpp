#include "platform/commands/kernel_launch.h"

#include <cstring>

#include "platform/checking/checker.h"
#include "platform/code/record.h"
#include "platform/error.h"
#include "platform/limits.h"
#include "platform/memory/image.h"
#include "platform/platform.h"
#include "platform/reporting/journals.h"
#include "platform/reporting/kernel_output.h"
#include "platform/reporting/log.h"
#include "platform/reporting/profile.h"
#include "platform/reporting/sampling.h"
#include "platform/settings.h"
#include "platform/writing.h"

namespace weft::platform {
namespace {

using executors::roundUp;
using Kind = compiler::Argument::Kind;

constexpr uint64_t kSmallIdLimit = uint64_t{1} << 31;
constexpr uint64_t kFewItemsPerWorker = 8;
/// In judging whether a first launch is long. More workers would mostly wait for the same memory.
constexpr unsigned kMostWorkersThatCount = 16;

/// Room for the shapes and strides of a few tensors, and little enough to compare at every launch.
constexpr uint64_t kMostKnownBytes = 256;

/// Less than it costs to hand a launch to a worker.
constexpr Clock::duration kAtOnceTime = std::chrono::microseconds(2);
/// Of an atomic one, of which each work-item of a kernel with totals probably makes some.
constexpr Clock::duration kLeastTimePerUpdate = std::chrono::nanoseconds(2);

constexpr Extent kAnywhere{0, UINTPTR_MAX};

/// The memory that one argument leads to.
struct Reach {
  size_t argument;
  Extent extent;
  bool isInOwnMemory = false;
};

[[noreturn]] void failArgument(const compiler::KernelSignature& kernel, size_t index, const char* problem) {
  throw Error(CL_INVALID_KERNEL_ARGS, "argument " + std::to_string(index) + " (" + kernel.arguments[index].name +
                                          ") of " + kernel.name + " " + problem);
}

}  // namespace

KernelLaunch::KernelLaunch(const Kernel& kernel, const Device& device, const Range& range, Inheritance inheritance)
    : code_(kernel.codeFor(device)),
      executor_(executorFor(code_->signature())),
      launch_{.globalSize = range.globalSize,
              .globalOffset = range.globalOffset,
              .localSize = *range.localSize,
              .dimensions = range.dimensions},
      facts_(code_->signature().arguments.size()),
      arguments_(kernel.arguments().block),
      argumentsLeadElsewhere_(kernel.arguments().leadElsewhere),
      supervisor_(std::make_unique<Supervisor>(kernel, device, std::move(inheritance))) {
  noteRange();
  facts_.set(Facts::kFewItems, volume(range.globalSize) < kFewItemsPerWorker * device.computeUnits());
  captureArguments(kernel);
  checkPrivateMemory();
  const uint64_t argumentsEnd = layOutLocalArguments(kernel, device);
  if (purposeOf(code_->signature()) == compiler::Variant::Purpose::Check) {
    checker_ = std::make_shared<Checker>(kernel, device, launch_);
    launch_.checks = checker_.get();
  }
  if (code_->signature().prints) {
    flushHostOutput(stdout);  // This thread may be the one that has the stream locked.
  }
  firstVariant_ =
      &code_->select(facts_, volume(range.globalSize) / std::min(device.computeUnits(), kMostWorkersThatCount),
                     {memories_.data(), memories_.size()});
  const compiler::KernelNeeds& needs = *firstVariant_->native;
  launch_.localScratchOffset = std::max(argumentsEnd, needs.localBytes);
  launch_.localArenaBytes = launch_.localScratchOffset + needs.localBytesPerItem * volume(launch_.localSize);
}

void KernelLaunch::noteRange() {
  bool hasSmallIds = true;
  bool hasUniformGroups = true;
  for (size_t axis = 0; axis < 3; ++axis) {
    launch_.groupCount[axis] = launch_.localSize[axis] == 1
                                   ? launch_.globalSize[axis]
                                   : executors::divideUp(launch_.globalSize[axis], launch_.localSize[axis]);
    hasSmallIds &= launch_.globalOffset[axis] + launch_.globalSize[axis] < kSmallIdLimit;
    hasUniformGroups &= launch_.groupCount[axis] * launch_.localSize[axis] == launch_.globalSize[axis];
  }
  facts_.set(Facts::kSmallIds, hasSmallIds);
  facts_.set(Facts::kUniformGroups, hasUniformGroups);
  facts_.set(Facts::kZeroOffset, launch_.globalOffset == Size3{});
  facts_.set(Facts::kLocalSize, launch_.localSize);
  facts_.set(Facts::kGlobalSize, launch_.globalSize);
}

void KernelLaunch::captureArguments(const Kernel& kernel) {
  const compiler::KernelSignature& signature = code_->signature();
  boost::container::small_vector<Reach, 16> reaches;
  uintptr_t allPointers = 0;
  for (size_t index = 0; index < signature.arguments.size(); ++index) {
    const compiler::Argument& argument = signature.arguments[index];
    const Kernel::Binding& binding = kernel.arguments().bindings[index];
    if (!binding.isSet) {
      failArgument(signature, index, "has not been set");
    }
    if (argument.kind == Kind::GlobalPointer || argument.kind == Kind::ConstantPointer) {
      uintptr_t pointer = 0;
      std::memcpy(&pointer, arguments_.data() + argument.offset, sizeof pointer);
      allPointers |= pointer;
    }
    if (binding.memory.isSet()) {
      Memory* memory = memories_.emplace_back(binding.memory.lock()).get();
      if (memory == nullptr) {
        failArgument(signature, index, "has been released");
      }
      reaches.push_back({index, memory->extent(), (memory->flags() & CL_MEM_USE_HOST_PTR) == 0});
      if (argument.kind == Kind::Image) {
        const ImageDescriptor& image = static_cast<Image*>(memory)->descriptor();
        facts_.argument(index) = image.channelOrder | uint64_t{image.channelType} << 32;
      }
    } else if (binding.sharedPointer != nullptr) {
      const SharedMemory& shared = kernel.context().sharedMemory();
      reaches.push_back({index, shared.extentAround(binding.sharedPointer).value_or(kAnywhere)});
    } else if (argument.kind != Kind::LocalPointer && argument.size <= sizeof(uint64_t)) {
      std::memcpy(&facts_.argument(index), arguments_.data() + argument.offset, argument.size);
    } else if (argument.kind == Kind::Value && argument.size <= kMostKnownBytes) {
      smallArguments_.push_back({index});
    }
  }

  bool hasSmallBuffers = true;
  for (const Reach& reach : reaches) {
    hasSmallBuffers &= reach.extent.size() < compiler::kSmallBufferLimit;
    if (reach.extent.end != kAnywhere.end && signature.arguments[reach.argument].kind != Kind::Image) {
      facts_.argument(reach.argument) = compiler::addressBitsFor(reach.extent.size());
    }
    const auto overlaps = [&](const Reach& other) { return &other != &reach && other.extent.overlaps(reach.extent); };
    // A pointer into no known allocation may lead even to a variable of the program.
    if (reach.extent.end != kAnywhere.end && std::ranges::none_of(reaches, overlaps)) {
      facts_.argument(reach.argument) |= Facts::kDistinct;
      const compiler::Argument& argument = signature.arguments[reach.argument];
      if (reach.isInOwnMemory && !argumentsLeadElsewhere_) {
        unsharedBuffers_.push_back({reach.argument, reach.extent});
      }
      const bool isOnlyRead =
          argument.kind == Kind::ConstantPointer || (argument.kind == Kind::GlobalPointer && argument.isConst &&
                                                     !argument.isVolatile && !argumentsLeadElsewhere_);
      // The host's own memory can be written through other pointers, even while the kernel runs.
      if (isOnlyRead && reach.isInOwnMemory && reach.extent.size() <= kMostKnownBytes) {
        smallArguments_.push_back({reach.argument, reach.extent});
      }
    }
  }
  facts_.set(Facts::kSmallBuffers, hasSmallBuffers);
  facts_.set(Facts::kAlignedBuffers, allPointers % compiler::kBufferAlignment == 0);
}

/// Returns the offset at which they end, or 0 if there are none.
uint64_t KernelLaunch::layOutLocalArguments(const Kernel& kernel, const Device& device) {
  if (const uint64_t bytes = kernel.localBytes(device); bytes > kLocalMemoryBytes) {
    throw Error(CL_OUT_OF_RESOURCES, code_->signature().name + " needs " + std::to_string(bytes) +
                                         " bytes of local memory; the limit is " + std::to_string(kLocalMemoryBytes));
  }
  uint64_t end = 0;
  for (size_t index = 0; index < code_->signature().arguments.size(); ++index) {
    if (const uint64_t bytes = kernel.arguments().bindings[index].localBytes) {
      const uint64_t offset = end > 0 ? end : code_->ownLocalBytes(facts_);
      std::memcpy(arguments_.data() + code_->signature().arguments[index].offset, &offset, sizeof offset);
      facts_.argument(index) = offset;
      end = offset + roundUp(bytes, kMaxAlignment);
    }
  }
  return end;
}

void KernelLaunch::checkPrivateMemory() const {
  const compiler::KernelSignature& signature = code_->signature();
  const uint64_t items = volume(launch_.localSize);
  if (signature.privateBytes > kPrivateBytesPerItem || signature.privateBytes * items > kPrivateBytesPerGroup) {
    throw Error(CL_OUT_OF_RESOURCES, signature.name + " needs " + std::to_string(signature.privateBytes) +
                                         " bytes of private memory for each of " + std::to_string(items) +
                                         " work-items; the limits are " + std::to_string(kPrivateBytesPerItem) +
                                         " for one and " + std::to_string(kPrivateBytesPerGroup) + " for a group");
  }
}

/// Every earlier command has ended by now, and one that wrote these while the kernel reads them would race with it.
void KernelLaunch::readContents() {
  Record contents;
  for (const auto& [index, buffer] : smallArguments_) {
    const compiler::Argument& argument = code_->signature().arguments[index];
    const Extent bytes = buffer.value_or(Extent::of(arguments_.data() + argument.offset, argument.size));
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    contents << index << std::string_view(reinterpret_cast<const char*>(bytes.first), bytes.size());
  }
  facts_.contents = contents.bytes();
}

Placement KernelLaunch::place(unsigned workers) {
  const KernelCode::Variant* variant = firstVariant_;
  if (!variant->isFull) {
    progress_.newestSeen.store(code_->newestFull(), std::memory_order_relaxed);
    const KernelCode::Variant* full = code_->findFull(facts_);
    variant = full != nullptr ? full : variant;
  }
  if (variant->isFull && !smallArguments_.empty() && code_->caresForContents()) {
    readContents();
    const KernelCode::Variant* knowing = code_->findForContents(facts_);
    variant = knowing != nullptr ? knowing : variant;
  }
  progress_.variant.store(variant, std::memory_order_relaxed);
  launch_.arguments = arguments_.data();
  launch_.host = &*supervisor_;
  if (checker_) {
    checker_->start();
  }
  compiler::KernelNeeds needs = *variant->native;

  const uint64_t items = volume(launch_.globalSize);
  expectedTime_ = code_->expectedTime(items);
  // The last launch is a safe guide only to a kernel without loops. There are no arenas outside the pool.
  runsAtOnce_ = !needs.hasLoops && !code_->signature().prints && expectedTime_ && *expectedTime_ < kAtOnceTime &&
                launch_.localArenaBytes == 0 && needs.privateArenaBytes(launch_.localSize) == 0 &&
                executors::hasRoomForJobs();
  needs.tileStep = variant->tuner && !runsAtOnce_ ? variant->tuner->tileStep() : needs.tileStep;
  plan_ = executor_.plan(launch_, needs, runsAtOnce_ ? 1 : workers,
                         expectedTime_ ? executors::threadsPaidBy(*expectedTime_) : workers);
  plan_.subGroupSize = code_->signature().subGroupSize;
  if (runsAtOnce_ && plan_.partition.suitsHostThread) {
    return AtOnce{plan_.partition.parts};
  }
  runsAtOnce_ = false;
  return plan_.partition;
}

const KernelCode::Variant& KernelLaunch::currentVariant() {
  if (!progress_.variant.load()->isFull) {
    if (const KernelCode::Variant* newest = code_->newestFull(); newest != progress_.newestSeen) {
      progress_.newestSeen = newest;
      if (const KernelCode::Variant* full = code_->findFull(facts_); full != nullptr && plan_.suits(*full->native)) {
        progress_.variant = full;
      }
    }
  }
  return *progress_.variant;
}

void KernelLaunch::run(executors::Parts parts, executors::Workspace& workspace) {
  const Sampling sampling(name());
  if (!runsAtOnce_) {
    const KernelCode::Variant& variant = currentVariant();
    if (variant.tuner && parts.first != parts.end) {
      runTuned(variant, parts, workspace);
    } else {
      runWith(*variant.native, parts, workspace);
    }
    return;
  }
  const KernelCode::Variant& variant = *progress_.variant;
  // Reading the clock is a tenth of such a launch, so it is mostly left out once no compile depends on it.
  const bool isTimed = !variant.isFull || !facts_.contents.empty() || code_->isDueForTiming();
  const Clock::time_point start = isTimed ? Clock::now() : Clock::time_point();
  {
    const executors::DefaultKernelFloatingPoint mode;
    executor_.run(launch_, *variant.native, plan_, parts, workspace);
  }
  if (isTimed) {
    account(Clock::now() - start);
  }
}

void KernelLaunch::runTuned(const KernelCode::Variant& variant, executors::Parts parts,
                            executors::Workspace& workspace) {
  const Tuner::Turn turn = variant.tuner->nextTurn();
  const bool suits = plan_.suits(*turn.code);
  if (!suits || !turn.side) {
    runWith(suits ? *turn.code : *variant.native, parts, workspace);
    return;
  }
  const Clock::time_point start = Clock::now();
  runWith(*turn.code, parts, workspace);
  const uint64_t itemsPerPart = executors::divideUp(volume(launch_.globalSize), plan_.partition.parts);
  variant.tuner->record(turn, (parts.end - parts.first) * itemsPerPart, Clock::now() - start);
}

void KernelLaunch::runWith(const compiler::NativeKernel& code, executors::Parts parts,
                           executors::Workspace& workspace) {
  const Launch* launch = &launch_;
  if (code.totals != compiler::Totals()) {
    auto& own = workspace.stateOf<OwnTotals>();
    if (!progress_.hasOwnTotals.load(std::memory_order_relaxed)) {
      progress_.hasOwnTotals = true;
    }
    // The last launch may have been of another kind, but then costs this one little more than it took itself.
    const Clock::duration time = std::max(Clock::duration(progress_.time),
                                          expectedTime_.value_or(volume(launch_.globalSize) * kLeastTimePerUpdate));
    launch = own.launchFor(launch_, code_->signature(), code.totals, {unsharedBuffers_.data(), unsharedBuffers_.size()},
                           time / threads(), threads());
  }
  executor_.run(*launch, code, plan_, parts, workspace);
}

unsigned KernelLaunch::threads() const {
  const executors::Partition& partition = plan_.partition;
  return std::max<uint64_t>(1, std::min<uint64_t>({partition.width, partition.paidFor, partition.parts}));
}

void KernelLaunch::leave(executors::Workspace& workspace) {
  if (progress_.hasOwnTotals.load(std::memory_order_relaxed)) {
    workspace.stateOf<OwnTotals>().merge();
  }
}

void KernelLaunch::account(Clock::duration time) {
  progress_.time.fetch_add(time.count(), std::memory_order_relaxed);
  if (!progress_.variant.load()->isFull) {
    progress_.quickTime.fetch_add(time.count(), std::memory_order_relaxed);
  }
  if (const KernelCode::Variant& variant = currentVariant(); !variant.isFull) {
    code_->noteQuickTime(time, threads(), facts_);
  } else if (variant.tuner && !runsAtOnce_) {
    variant.tuner->noteTime(time);
  }
}

void KernelLaunch::profile(Clock::time_point start, Clock::time_point end) const {
  const double quickShare = static_cast<double>(progress_.quickTime) / std::max<Clock::rep>(progress_.time, 1);
  profileSpan({Span::Kind::Launch, name(), start, end, quickShare});
}

bool KernelLaunch::mayUse(const Extent& memory) const {
  // Any word of the arguments may be a pointer, as in a structure, and it may point just past the end.
  for (size_t offset = 0; offset + sizeof(uintptr_t) <= code_->signature().argumentBytes; offset += sizeof(uintptr_t)) {
    uintptr_t word = 0;
    std::memcpy(&word, arguments_.data() + offset, sizeof word);
    if (memory.first <= word && word <= memory.end) {
      return true;
    }
  }
  return argumentsLeadElsewhere_ ||
         std::ranges::any_of(memories_, [&](const Ref<Memory>& each) { return each->extent().overlaps(memory); });
}

void KernelLaunch::conclude(Clock::duration time) {
  const compiler::KernelSignature& signature = code_->signature();
  if (!runsAtOnce_ || progress_.time > 0) {
    code_->noteLaunch(volume(launch_.globalSize), Clock::duration(progress_.time));
  }
  if (!facts_.contents.empty()) {
    const bool wereKnown = progress_.variant.load()->assumptions.unpacked().hasContents();
    code_->noteContents(Clock::duration(wereKnown ? 0 : progress_.time.load()), facts_);
  }
  if (signature.prints) {
    flushKernelOutput();
  }
  if (checker_) {
    checker_->publishFindings();
  }
  recordLaunch(signature.name, time);
  if (settings().log.launches) {
    log("ran " + signature.name + " global=" + describe(launch_.globalSize) + " local=" + describe(launch_.localSize) +
        (progress_.variant.load()->isFull ? " in a full variant" : " in a quick variant"));
  }
  supervisor_->conclude(signature.name);
}

}  // namespace weft::platform
