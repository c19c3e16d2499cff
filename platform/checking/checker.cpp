#include "platform/checking/checker.h"

#include <pthread.h>

#include <cstring>

#include "platform/checking/access_history.h"
#include "platform/error.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

using Access = AccessHistory::Access;
using Kind = compiler::Argument::Kind;

bool has(const CheckedSite& site, CheckedSite::Flags flag) { return (site.flags & flag) != 0; }
bool has(const CheckedObject& object, CheckedObject::Flags flag) { return (object.flags & flag) != 0; }

bool isStrict() { return settings().check == Settings::Check::Strict; }

bool isWritableBuffer(const CheckedObject& object) {
  return has(object, CheckedObject::kShared) && !has(object, CheckedObject::kLocal);
}

Size3 positionOf(uint64_t number, const Size3& size) {
  return {number % size[0], number / size[0] % size[1], number / size[0] / size[1]};
}

std::string coordinates(const Size3& id) {
  return "(" + std::to_string(id[0]) + ", " + std::to_string(id[1]) + ", " + std::to_string(id[2]) + ")";
}

std::string verb(const CheckedSite& site) {
  return std::string(has(site, CheckedSite::kAtomic) ? "atomic " : "") +
         (has(site, CheckedSite::kWrites) ? "write" : "read");
}

}  // namespace

/// The work-group that a thread is running.
class Checker::Group {
 public:
  static Group& current() {
    // The C library ends the process if it has no memory to note a `thread_local` object's destructor. A key only
    // fails.
    static const pthread_key_t kOwner = [] {
      pthread_key_t key{};
      require(pthread_key_create(&key, [](void* group) { delete static_cast<Group*>(group); }) == 0,
              CL_OUT_OF_RESOURCES, "the process has no thread-specific key left");
      return key;
    }();
    if (ofThread == nullptr) {
      auto group = std::make_unique<Group>();
      require(pthread_setspecific(kOwner, group.get()) == 0, CL_OUT_OF_HOST_MEMORY, "the system refused memory");
      ofThread = group.release();
    }
    return *ofThread;
  }

  void enter(Checker& checker, const uint64_t* id, const uint64_t* size) {
    if (present_ == 0) {
      checker_ = &checker;
      std::copy_n(id, 3, id_.begin());
      std::copy_n(size, 3, size_.begin());
      present_ = volume(size_);
      subGroupBarriers_.assign(present_, 0);
      history_.forget();
      writtenLocals_.forget();
    }
  }

  void leave() {
    --present_;
    releaseIfAllWait();
  }

  /// Lets another group enter, whatever has become of the current one.
  static void abandon() {
    if (ofThread != nullptr) {
      ofThread->present_ = 0;
      ofThread->waiting_ = 0;
      ofThread->barriers_.clear();
    }
  }

  void arrive(const CheckedSite& site, uint32_t item) {
    auto barrier = std::ranges::find(barriers_, &site, &Barrier::site);
    ++(barrier != barriers_.end() ? *barrier : barriers_.emplace_back(Barrier{&site, item})).count;
    ++waiting_;
    releaseIfAllWait();
  }

  void passSubGroupBarrier(uint32_t item) { ++subGroupBarriers_[item]; }

  bool judge(const CheckedSite& site, uint32_t item, const CheckedObject* object, const std::byte* address,
             uint64_t bytes, const std::byte* stored) {
    object = object != nullptr ? object : argumentAround(address);
    if (object == nullptr || bytes == 0) {
      return true;
    }
    const Attempt attempt{{&site, item, subGroupBarriers_[item]}, *object, address, bytes, stored};
    const bool writes = has(site, CheckedSite::kWrites);
    if (const uint64_t offset = address - object->begin; offset > object->bytes || bytes > object->bytes - offset) {
      report(writes ? "out-of-bounds write" : "out-of-bounds read", attempt);
      return false;
    }
    if (writes && has(*object, CheckedObject::kReadOnly)) {
      report("write to a read-only buffer", attempt);
    }
    if (has(*object, CheckedObject::kLocal)) {
      checkWritten(attempt);
    }
    if (has(*object, CheckedObject::kShared)) {
      checkRaces(attempt);
    }
    if (stored != nullptr && !has(site, CheckedSite::kAtomic) && isWritableBuffer(*object)) {
      checkOtherGroups(attempt);
    }
    return true;
  }

 private:
  struct Barrier {
    const CheckedSite* site;
    uint32_t firstItem;
    uint64_t count = 0;
  };

  struct Attempt : Access {
    const CheckedObject& object;
    const std::byte* address;
    uint64_t bytes;
    const std::byte* stored;

    template <typename Action>
    void forEachPiece(Action action) const {
      const unsigned shift = std::countr_zero(site->granule);
      const auto first = reinterpret_cast<uintptr_t>(address);
      for (uintptr_t piece = first >> shift; piece <= (first + bytes - 1) >> shift; ++piece) {
        action(piece);
      }
    }
  };

  void releaseIfAllWait() {
    if (waiting_ == 0 || waiting_ < present_) {
      return;
    }
    for (const Barrier& barrier : barriers_) {
      if (barrier.count != volume(size_)) {
        checker_->findings_.add("divergent barrier", *barrier.site, nullptr, [&] {
          return describeSite("at", *barrier.site) + "\n  only " + std::to_string(barrier.count) + " of " +
                 std::to_string(volume(size_)) + " work-items reach it, the first being " +
                 describeItem(barrier.firstItem);
        });
      }
    }
    barriers_.clear();
    waiting_ = 0;
    history_.forget();
  }

  const CheckedObject* argumentAround(const std::byte* address) const {
    const auto found = std::ranges::find_if(checker_->objects_, [&](const CheckedObject& object) {
      return !has(object, CheckedObject::kLocal) && static_cast<uint64_t>(address - object.begin) < object.bytes;
    });
    return found != checker_->objects_.end() ? &*found : nullptr;
  }

  /// A read counts only if no part of it was written, since copies of structures take their padding along.
  void checkWritten(const Attempt& attempt) {
    bool isAnyWritten = false;
    attempt.forEachPiece([&](uintptr_t piece) {
      Access& write = writtenLocals_.at(piece).write;
      isAnyWritten = isAnyWritten || write.site != nullptr;
      if (has(*attempt.site, CheckedSite::kWrites)) {
        write = static_cast<const Access&>(attempt);
      }
    });
    if (!isAnyWritten && has(*attempt.site, CheckedSite::kReads)) {
      report("read of uninitialised local memory", attempt);
    }
  }

  bool isUnordered(const Access& earlier, const Access& later) const {
    if (earlier.site == nullptr || earlier.item == later.item ||
        (earlier.site->flags & later.site->flags & CheckedSite::kAtomic) != 0) {
      return false;
    }
    const uint32_t size = checker_->subGroupSize_;
    return earlier.item / size != later.item / size || earlier.subGroupBarriers == later.subGroupBarriers;
  }

  static bool rewritesSameValue(const Attempt& attempt) {
    return attempt.stored != nullptr && !isStrict() && std::memcmp(attempt.stored, attempt.address, attempt.bytes) == 0;
  }

  void checkRaces(const Attempt& attempt) {
    const Access& access = attempt;
    const bool writes = has(*access.site, CheckedSite::kWrites);
    Access rival;
    attempt.forEachPiece([&](uintptr_t piece) {
      AccessHistory::Entry& entry = history_.at(piece);
      if (isUnordered(entry.write, access) && !rewritesSameValue(attempt)) {
        rival = entry.write;
      }
      if (!writes) {
        (entry.read.site == nullptr || entry.read.item == access.item ? entry.read : entry.otherRead) = access;
        return;
      }
      for (const Access& read : {entry.read, entry.otherRead}) {
        rival = isUnordered(read, access) ? read : rival;
      }
      entry.write = access;
    });
    if (rival.site != nullptr) {
      report(has(attempt.object, CheckedObject::kLocal) ? "data race on local memory" : "data race on global memory",
             attempt, [&] {
               return describeSite(("with no barrier since the " + verb(*rival.site) + " at").c_str(), *rival.site) +
                      "\n  by " + describeItem(rival.item);
             });
    }
  }

  /// Only writes count: reading what another group has announced with an atomic flag is common, and sound.
  void checkOtherGroups(const Attempt& attempt) {
    const auto argument =
        std::ranges::find(checker_->objects_, &attempt.object, [](const CheckedObject& each) { return &each; });
    if (argument == checker_->objects_.end()) {
      return;
    }
    const GroupWrites& writes = checker_->groupWrites_[argument - checker_->objects_.begin()];
    const Size3& counts = checker_->groupCount_;
    const uint64_t group = (id_[2] * counts[1] + id_[1]) * counts[0] + id_[0];
    const uint64_t granule = attempt.site->granule;
    GroupWrites::Write rival{};
    for (uint64_t offset = 0; offset < attempt.bytes; offset += granule) {
      GroupWrites::Write write{attempt.site, group * kMaxGroupSize + attempt.item, 0};
      std::memcpy(&write.value, attempt.stored + offset, std::min(granule, attempt.bytes - offset));
      const GroupWrites::Write before =
          writes.exchange((attempt.address + offset - attempt.object.begin) / granule, write);
      if (before.site != nullptr && before.workItem / kMaxGroupSize != group &&
          (before.value != write.value || isStrict())) {
        rival = before;
      }
    }
    if (rival.site != nullptr) {
      report("data race between groups", attempt, [&] {
        return describeSite("after the write at", *rival.site) + "\n  by work-item number " +
               std::to_string(rival.workItem % kMaxGroupSize) + " of group " +
               coordinates(positionOf(rival.workItem / kMaxGroupSize, counts));
      });
    }
  }

  std::string describeItem(uint32_t item) const {
    const Size3 local = positionOf(item, size_);
    Size3 global;
    for (size_t axis = 0; axis < 3; ++axis) {
      global[axis] = checker_->globalOffset_[axis] + id_[axis] * checker_->localSize_[axis] + local[axis];
    }
    return "work-item " + coordinates(global) + ", which is " + coordinates(local) + " of group " + coordinates(id_);
  }

  void report(const char* kind, const Attempt& attempt,
              const std::function<std::string()>& describeRival = nullptr) const {
    checker_->findings_.add(kind, *attempt.site, &attempt.object, [&] {
      return describeSite("at", *attempt.site) + "\n  " + verb(*attempt.site) + " of " + std::to_string(attempt.bytes) +
             (attempt.bytes == 1 ? " byte" : " bytes") + " at offset " +
             std::to_string(attempt.address - attempt.object.begin) + " of " + attempt.object.name + ", which has " +
             std::to_string(attempt.object.bytes) + " bytes\n  by " + describeItem(attempt.item) +
             (describeRival ? describeRival() : "");
    });
  }

  static inline thread_local Group* ofThread = nullptr;

  Checker* checker_ = nullptr;
  Size3 id_{};
  Size3 size_{};
  uint64_t present_ = 0;
  uint64_t waiting_ = 0;
  std::vector<Barrier> barriers_;
  std::vector<uint32_t> subGroupBarriers_;
  AccessHistory history_;
  AccessHistory writtenLocals_;
};

/// Nothing can be thrown through a kernel. One whose checks are refused memory goes on without them, and then fails.
void Checker::unlessStarved(Checks* self, const auto& check) {
  std::atomic<bool>& isStarved = static_cast<Checker*>(self)->isStarved_;
  try {
    if (!isStarved.load(std::memory_order_relaxed)) {
      check(Group::current());
      return;
    }
  } catch (const std::exception&) {
    isStarved = true;
  }
  Group::abandon();
}

Checker::Checker(const Kernel& kernel, const Device& device, const Launch& launch)
    : Checks{.enter =
                 [](Checks* self, const uint64_t* id, const uint64_t* size) {
                   unlessStarved(self, [&](Group& group) { group.enter(*static_cast<Checker*>(self), id, size); });
                 },
             .leave = [](Checks* self) { unlessStarved(self, [](Group& group) { group.leave(); }); },
             .barrier = [](Checks* self, const CheckedSite* site,
                           uint32_t item) { unlessStarved(self, [&](Group& group) { group.arrive(*site, item); }); },
             .subGroupBarrier =
                 [](Checks* self, uint32_t item) {
                   unlessStarved(self, [&](Group& group) { group.passSubGroupBarrier(item); });
                 },
             .access =
                 [](Checks* self, const CheckedSite* site, uint32_t item, const CheckedObject* object,
                    const std::byte* address, uint64_t bytes, const std::byte* stored) {
                   bool isAllowed =
                       object == nullptr || (bytes <= object->bytes &&
                                             static_cast<uint64_t>(address - object->begin) <= object->bytes - bytes);
                   unlessStarved(self, [&](Group& group) {
                     isAllowed = group.judge(*site, item, object, address, bytes, stored);
                   });
                   return isAllowed;
                 }},
      kernelName_(kernel.signature().name),
      subGroupSize_(kernel.signatureOn(device).subGroupSize),
      localSize_(launch.localSize),
      globalOffset_(launch.globalOffset),
      groupCount_(launch.groupCount) {
  describeArguments(kernel);
}

void Checker::start() {
  for (const CheckedObject& object : objects_) {
    groupWrites_.emplace_back(isWritableBuffer(object) ? object.bytes : 0);
  }
}

void Checker::publishFindings() {
  groupWrites_.clear();
  findings_.publish(kernelName_);
  if (isStarved_.exchange(false)) {
    throw std::bad_alloc();
  }
}

void Checker::describeArguments(const Kernel& kernel) {
  const std::vector<compiler::Argument>& declared = kernel.signature().arguments;
  names_.reserve(declared.size());  // The objects point into them.
  for (size_t index = 0; index < declared.size(); ++index) {
    const Kernel::Binding& binding = kernel.arguments().bindings[index];
    const Ref<Memory> memory = binding.memory.isSet() ? binding.memory.lock() : nullptr;
    Extent extent{};
    uint64_t flags = 0;
    if (declared[index].kind == Kind::LocalPointer) {
      extent.end = binding.localBytes;
      flags = CheckedObject::kLocal | CheckedObject::kShared;
    } else if (memory) {
      extent = memory->extent();
      flags = (memory->flags() & CL_MEM_READ_ONLY) != 0 ? uint64_t{CheckedObject::kReadOnly} : 0;
    } else if (binding.sharedPointer != nullptr) {
      // The size of the host's own allocations is not known.
      extent = kernel.context().sharedMemory().extentAround(binding.sharedPointer).value_or(Extent{0, UINTPTR_MAX});
    }
    if (declared[index].kind == Kind::GlobalPointer && !declared[index].isConst) {
      flags |= CheckedObject::kShared;
    }
    names_.push_back("argument " + std::to_string(index) + " '" + declared[index].name + "'");
    objects_.push_back({reinterpret_cast<const std::byte*>(extent.first), extent.size(), flags, names_.back().c_str()});
  }
  // A `const` argument can race only through another that reaches the same memory.
  for (CheckedObject& object : objects_) {
    const bool isWrittenElsewhere = std::ranges::any_of(objects_, [&](const CheckedObject& other) {
      return other.flags == CheckedObject::kShared && other.begin < object.begin + object.bytes &&
             object.begin < other.begin + other.bytes;
    });
    object.flags |= isWrittenElsewhere ? uint64_t{CheckedObject::kShared} : 0;
  }
  arguments = objects_.data();
}

}  // namespace weft::platform
