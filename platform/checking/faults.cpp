// The slow paths of a `CheckedGroup`: whether a suspect access is a fault, and what its report says.

#include <cmath>
#include <cstring>
#include <sstream>

#include "platform/checking/checked_group.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

constexpr Fault kOverreading{"bounds", "out-of-bounds read"};
constexpr Fault kOverwriting{"bounds", "out-of-bounds write"};
constexpr Fault kDivergence{"barrier", "divergent barrier"};
constexpr Fault kLocalRace{"race", "data race on local memory"};
constexpr Fault kGlobalRace{"race", "data race on global memory"};
constexpr Fault kGroupRace{"group-race", "data race between groups"};
constexpr Fault kWrongFence{"fence", "data race across a barrier with the wrong fence flag"};
/// For global memory. The work-items of a group share a cache on most devices, and libraries have come to rely on that.
constexpr Fault kDoubtfulFence{"fence", "data race across a barrier with the wrong fence flag", true};
constexpr Fault kUnset{"uninitialised", "read of uninitialised local memory"};
constexpr Fault kReadOnly{"read-only", "write to a read-only buffer"};
constexpr Fault kUnwatched{"race", "too much global memory to watch all of it for races", true};

/// Later ones share the last origin.
constexpr size_t kMostUnsetReads = 1 << 18;

bool isStrict() { return settings().check == Settings::Check::Strict; }

bool has(const CheckedSite& site, uint32_t flag) { return (site.flags & flag) != 0; }

Size3 positionOf(uint64_t number, const Size3& size) {
  return {number % size[0], number / size[0] % size[1], number / size[0] / size[1]};
}

std::string listed(const auto& numbers, const char* separator) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(10);
  for (const auto& number : numbers) {
    text << (text.tellp() == 0 ? "" : separator) << number;
  }
  return text.str();
}

std::string coordinates(const auto& numbers) { return "(" + listed(numbers, ", ") + ")"; }

std::string verb(const CheckedSite& site) {
  return std::string(has(site, CheckedSite::kAtomic) ? "atomic " : "") +
         (has(site, CheckedSite::kWrites) ? "write" : "read");
}

std::string describeAccess(const CheckedSite& site, const CheckedObject& object, const std::byte* address,
                           uint64_t bytes) {
  return verb(site) + " of " + std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes") + " at offset " +
         std::to_string(address - object.begin) + " of " + object.name + ", which has " + std::to_string(object.bytes) +
         " bytes";
}

/// Along each axis that a coordinate has. The layer of an array comes last.
std::vector<uint64_t> sizesOf(const Image& image) {
  const auto [width, height, slices] = image.shape().size;
  switch (image.type()) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return {width, slices};
    case CL_MEM_OBJECT_IMAGE2D:
      return {width, height};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
    case CL_MEM_OBJECT_IMAGE3D:
      return {width, height, slices};
    default:
      return {width};
  }
}

}  // namespace

/// Both have been at a meeting of their sub-group since.
bool CheckedGroup::isOrderedByMeeting(const Touch& earlier, const CheckedItem& later) const {
  const uint32_t lanes = checker_->subGroupSize_;
  return earlier.group() == number_ && earlier.when >= lastOpening && earlier.item() < items_.size() &&
         earlier.item() / lanes == later.number / lanes &&
         earlier.when < std::min(later.now, items_[earlier.item()].now);
}

bool CheckedGroup::isOrderedByRelease(const Touch& earlier, const CheckedItem& later) const {
  const uint32_t acquired = std::max(later.acquired, acquiredByAll_);
  // Halves of two touches may have been read as one.
  const uint32_t released = earlier.group() == number_ && earlier.item() < items_.size()
                                ? items_[earlier.item()].released
                                : checker_->releases_->latestOf(earlier.group());
  return std::min(acquired, released) > earlier.tick();
}

void CheckedGroup::judgeRace(const Attempt& attempt, const Touch& earlier, bool wasWrite, bool isLocal) {
  const CheckedSite& rival = checker_->siteOf(earlier);
  const CheckedItem& item = attempt.item;
  const bool isOwnGroup = earlier.group() == number_;
  const bool isPastBarrier = isOwnGroup && earlier.when < lastOpening;
  if ((has(rival, CheckedSite::kAtomic) && attempt.has(CheckedSite::kAtomic)) || isOrderedByRelease(earlier, item) ||
      isOrderedByMeeting(earlier, item)) {
    return;
  }
  // No GPU lets a work-item reach a barrier before it has what it read.
  const bool isHarmless =
      wasWrite ? attempt.stored != nullptr && std::memcmp(attempt.stored, attempt.address, attempt.bytes) == 0
               : isPastBarrier;
  const std::tuple access{&attempt.site, item.number, static_cast<const std::byte*>(attempt.address)};
  if ((isHarmless && !isStrict()) || std::exchange(lastRace_, access) == access) {
    return;
  }
  const Fault& fence = isLocal ? kWrongFence : kDoubtfulFence;
  const Fault& fault = !isOwnGroup ? kGroupRace : isPastBarrier ? fence : isLocal ? kLocalRace : kGlobalRace;
  report(fault, attempt, [&](Report& text) {
    const bool isAfter = !isOwnGroup || isPastBarrier;
    text.addSite((isAfter ? "after the " : "with no barrier since the ") + verb(rival) + " at", rival);
    const Size3 group = positionOf(earlier.group() - checker_->shadow_.firstGroup, checker_->groupCount_);
    text.add(isOwnGroup ? "by " + describeItem(earlier.item())
                        : "by work-item number " + std::to_string(earlier.item()) + " of group " + coordinates(group));
    if (isPastBarrier) {
      text.addSite(std::string(isLocal ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE") + " is missing at",
                   *lastBarrier_);
    }
  });
}

UnsetOrigin CheckedGroup::noteUnsetRead(const Attempt& attempt) {
  if (attempt.has(CheckedSite::kInternal)) {
    return 0;
  }
  if (unsetReads_.size() < kMostUnsetReads) {
    unsetReads_.push_back({&attempt.site, *attempt.object, attempt.address, attempt.bytes, attempt.item.number});
  }
  if (isStrict()) {
    reportUnset(attempt.item, {}, unsetReads_.size());
  }
  return unsetReads_.size();
}

/// For an access with origins that has turned out not to be to local memory.
void CheckedGroup::judgeOutput(const Attempt& attempt) {
  const std::span origins(attempt.origins, attempt.site.components);
  const bool leavesGroup = attempt.object != nullptr && attempt.object->flags != 0;
  if (attempt.has(CheckedSite::kWrites) && leavesGroup) {
    if (const UnsetOrigin origin =
            attempt.has(CheckedSite::kCopies) ? std::ranges::min(origins) : std::ranges::max(origins)) {
      reportUnset(attempt.item, attempt.site, origin);
    }
  }
  if (attempt.has(CheckedSite::kReads)) {
    std::ranges::fill(origins, 0);
  }
}

void CheckedGroup::reportUnset(const CheckedItem& /*item*/, const CheckedSite& use, UnsetOrigin origin) {
  if (origin - 1 >= unsetReads_.size()) {
    return;
  }
  const UnsetRead& read = unsetReads_[origin - 1];
  checker_->findings_.add(kUnset, *read.site, read.object.name, [&](Report& text) {
    text.add(describeAccess(*read.site, read.object, read.address, read.bytes));
    text.add("by " + describeItem(read.item));
    if (use.file != nullptr) {
      text.addSite(has(use, CheckedSite::kWrites)     ? "its value reaches a result at"
                   : has(use, CheckedSite::kBranches) ? "its value decides a branch at"
                                                      : "its value decides an address at",
                   use);
    }
  });
}

void CheckedGroup::judgeTexel(const CheckedItem& item, const CheckedSite& site, const ImageDescriptor* image,
                              uint64_t sampler, const double* at) {
  constexpr uint64_t kAddressing = kAddressClampToEdge | kAddressClamp | kAddressRepeat | kAddressMirroredRepeat;
  const bool writes = has(site, CheckedSite::kWrites);
  const KnownObjects::ImageArgument* argument =
      (sampler & kAddressing) == 0 ? checker_->objects_->imageOf(image, writes) : nullptr;
  if (argument == nullptr) {
    return;
  }
  const std::vector<uint64_t> sizes = sizesOf(*argument->image);
  // A read clamps the layer, whatever the sampler.
  const size_t axes = sizes.size() - (argument->image->isArray() && !writes ? 1 : 0);
  bool isInside = true;
  for (size_t axis = 0; axis < axes; ++axis) {
    isInside &= at[axis] >= 0 && ((sampler & kNormalizedCoordinates) != 0 ? at[axis] <= 1 : at[axis] < sizes[axis]);
  }
  if (!isInside) {
    checker_->findings_.add(writes ? kOverwriting : kOverreading, site, argument->name, [&](Report& text) {
      text.add(verb(site) + " at " + coordinates(std::span(at, sizes.size())) + " of " + argument->name +
               ", an image of " + listed(sizes, "x") + " pixels");
      text.add("by " + describeItem(item.number));
    });
  }
}

void CheckedGroup::reportDivergence(const Barrier& barrier) {
  checker_->findings_.add(kDivergence, *barrier.site, nullptr, [&](Report& text) {
    text.add("only " + std::to_string(barrier.count) + " of " + std::to_string(items_.size()) +
             " work-items reach it, the first being " + describeItem(barrier.firstItem));
  });
}

void CheckedGroup::reportOverrun(const Attempt& attempt) {
  report(attempt.has(CheckedSite::kWrites) ? kOverwriting : kOverreading, attempt);
}

void CheckedGroup::reportReadOnly(const Attempt& attempt) { report(kReadOnly, attempt); }

void CheckedGroup::reportLackOfCells(const Attempt& attempt) {
  checker_->findings_.add(kUnwatched, attempt.site, nullptr, [&](Report& text) {
    text.add("the checker's records have reached their limit of " + std::to_string(ShadowMemory::limitBytes() >> 20) +
             " MiB; the other checks go on");
  });
}

void CheckedGroup::report(const Fault& fault, const Attempt& attempt, const std::function<void(Report&)>& addRival) {
  checker_->findings_.add(fault, attempt.site, attempt.object->name, [&](Report& text) {
    text.add(describeAccess(attempt.site, *attempt.object, attempt.address, attempt.bytes));
    text.add(checker_->objects_->noteOn(*attempt.object));
    text.add("by " + describeItem(attempt.item.number));
    if (addRival) {
      addRival(text);
    }
  });
}

std::string CheckedGroup::describeItem(uint64_t item) const {
  const Size3 local = positionOf(item, size_);
  Size3 global;
  for (size_t axis = 0; axis < 3; ++axis) {
    global[axis] = checker_->globalOffset_[axis] + id_[axis] * checker_->localSize_[axis] + local[axis];
  }
  return "work-item " + coordinates(global) + ", which is " + coordinates(local) + " of group " + coordinates(id_);
}

}  // namespace weft::platform
