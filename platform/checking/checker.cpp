#include "platform/checking/checker.h"

#include <pthread.h>

#include "platform/checking/checked_group.h"
#include "platform/commands/family.h"
#include "platform/error.h"

namespace weft::platform {
namespace {

CheckedGroup& groupOfThread() {
  // The C library ends the process if it has no memory to note a `thread_local` object's destructor. A key only fails.
  static const pthread_key_t kOwner = [] {
    pthread_key_t key{};
    require(pthread_key_create(&key, [](void* group) { delete static_cast<CheckedGroup*>(group); }) == 0,
            CL_OUT_OF_RESOURCES, "the process has no thread-specific key left");
    return key;
  }();
  if (void* known = pthread_getspecific(kOwner)) {
    return *static_cast<CheckedGroup*>(known);
  }
  auto group = std::make_unique<CheckedGroup>();
  require(pthread_setspecific(kOwner, group.get()) == 0, CL_OUT_OF_HOST_MEMORY, "the system refused memory");
  return *group.release();
}

/// A hook that calls a method of the work-item's group.
template <auto Method, typename... Arguments>
void passOn(CheckedItem& item, Arguments... arguments) {
  CheckedGroup::unlessStarved(item, [&](CheckedGroup& group) { (group.*Method)(item, arguments...); });
}

}  // namespace

Checker::Checker(const Kernel& kernel, const Device& device, const Launch& launch)
    : Checks{},
      kernelName_(kernel.signature().name),
      subGroupSize_(kernel.signatureOn(device).subGroupSize),
      localSize_(launch.localSize),
      globalOffset_(launch.globalOffset),
      groupCount_(launch.groupCount),
      objects_(std::make_shared<KnownObjects>(kernel)) {
  setHooks();
}

CheckedItem* Checker::enterItem(Checks* self, const Entrance* entrance) {
  auto& checker = *static_cast<Checker*>(self);
  try {
    CheckedGroup& group = groupOfThread();
    return group.isRunning() || !checker.isStarved_ ? &group.enter(checker, *entrance) : &CheckedGroup::starvedItem();
  } catch (const std::exception&) {
    checker.isStarved_ = true;
    return &CheckedGroup::starvedItem();
  }
}

void Checker::setHooks() {
  enter = enterItem;
  leave = passOn<&CheckedGroup::leave>;
  barrier = passOn<&CheckedGroup::arrive>;
  joinMeeting = passOn<&CheckedGroup::joinMeeting>;
  leaveMeeting = passOn<&CheckedGroup::leaveMeeting>;
  access = CheckedGroup::access;
  acquire = passOn<&CheckedGroup::acquire>;
  useUnset = passOn<&CheckedGroup::reportUnset>;
  accessImage = passOn<&CheckedGroup::judgeTexel>;
  find = [](CheckedItem& item, const std::byte* pointer) {
    const CheckedObject* object = nullptr;
    CheckedGroup::unlessStarved(item, [&](CheckedGroup& group) { object = group.objectAround(pointer); });
    return object;
  };
  arguments = objects_->arguments();
}

void Checker::start(Family* family) {
  if (family != nullptr) {
    const std::lock_guard lock(family->mutex);
    if (family->checkedObjects) {
      objects_->inherit(family->checkedObjects);
    } else {
      family->checkedObjects = objects_;
    }
  }
  shadow_ = ShadowMemory::lease(volume(groupCount_));
  releases_ = std::make_unique<Releases>();
}

void Checker::publishFindings() {
  shadow_ = {};
  releases_.reset();
  objects_->forgetAllocations();
  std::ranges::fill(variants_, nullptr);
  findings_.publish(kernelName_);
  if (isStarved_.exchange(false)) {
    throw std::bad_alloc();
  }
}

uint32_t Checker::firstSiteOf(const CheckedCode& code) {
  uint64_t first = 0;
  for (std::atomic<const CheckedCode*>& slot : variants_) {
    const CheckedCode* known = slot;
    if (known == &code || (known == nullptr && (slot.compare_exchange_strong(known, &code) || known == &code))) {
      break;
    }
    first += known->siteCount;
  }
  return first;
}

const CheckedSite& Checker::siteOf(const Touch& touch) {
  static constexpr CheckedSite kUnknown{};
  uint64_t number = touch.site();
  for (const CheckedCode* code : variants_) {
    if (code != nullptr && number < code->siteCount) {
      return code->sites[number];
    }
    number -= code != nullptr ? code->siteCount : 0;
  }
  return kUnknown;
}

}  // namespace weft::platform
