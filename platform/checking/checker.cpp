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
  using Group = CheckedGroup;
  enter = enterItem;
  leave = [](CheckedItem* item) { Group::unlessStarved(item, [](Group& group) { group.leave(); }); };
  barrier = [](CheckedItem* item, const CheckedSite* site, uint32_t fences) {
    Group::unlessStarved(item, [&](Group& group) { group.arrive(*item, *site, fences); });
  };
  joinMeeting = [](CheckedItem* item, const CheckedSite* site) {
    Group::unlessStarved(item, [&](Group& group) { group.joinMeeting(*item, *site); });
  };
  leaveMeeting = [](CheckedItem* item) {
    Group::unlessStarved(item, [&](Group& group) { group.leaveMeeting(*item); });
  };
  access = Group::access;
  acquire = [](CheckedItem* item, const std::byte* address) {
    Group::unlessStarved(item, [&](Group& group) { group.acquire(*item, address); });
  };
  useUnset = [](CheckedItem* item, const CheckedSite* site, UnsetOrigin origin) {
    Group::unlessStarved(item, [&](Group& group) { group.reportUnset(*site, origin); });
  };
  accessImage = [](CheckedItem* item, const CheckedSite* site, const ImageDescriptor* image, uint64_t sampler,
                   const double* coordinates) {
    Group::unlessStarved(item, [&](Group& group) { group.judgeTexel(*item, *site, image, sampler, coordinates); });
  };
  find = [](CheckedItem* item, const std::byte* pointer) {
    const CheckedObject* object = nullptr;
    Group::unlessStarved(item, [&](Group& group) { object = group.objectAround(pointer); });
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
