#include "platform/checking/known_objects.h"

namespace weft::platform {
namespace {

using Kind = compiler::Argument::Kind;

/// The size of the host's own allocations is not known.
constexpr Extent kAnywhere{0, UINTPTR_MAX};

CheckedObject objectOf(const Extent& extent, uint64_t flags, const char* name) {
  return {reinterpret_cast<const std::byte*>(extent.first), extent.size(), flags, name};
}

Extent extentOf(const CheckedObject& object) { return Extent::of(object.begin, object.bytes); }

bool isLocal(const CheckedObject& object) { return (object.flags & CheckedObject::kLocal) != 0; }

}  // namespace

KnownObjects::KnownObjects(const Kernel& kernel) : context_(kernel.context()), kernelName_(kernel.signature().name) {
  for (size_t index = 0; index < kernel.signature().arguments.size(); ++index) {
    addArgument(kernel, index);
  }
  // A `const` argument can race only through another that reaches the same memory.
  for (CheckedObject& object : arguments_) {
    const bool isWrittenElsewhere = std::ranges::any_of(arguments_, [&](const CheckedObject& other) {
      return other.flags == CheckedObject::kShared && extentOf(other).overlaps(extentOf(object));
    });
    object.flags |= isWrittenElsewhere ? uint64_t{CheckedObject::kShared} : 0;
  }
}

void KnownObjects::addArgument(const Kernel& kernel, size_t index) {
  const compiler::Argument& declared = kernel.signature().arguments[index];
  const Kernel::Binding& binding = kernel.arguments().bindings[index];
  const std::string& name = names_.emplace_back("argument " + std::to_string(index) +
                                                (declared.name.empty() ? "" : " '" + declared.name + "'"));
  const Ref<Memory> memory = binding.memory.isSet() ? binding.memory.lock() : nullptr;
  Extent extent{};
  uint64_t flags = declared.kind == Kind::GlobalPointer && !declared.isConst ? uint64_t{CheckedObject::kShared} : 0;
  if (declared.kind == Kind::LocalPointer) {
    extent.end = binding.localBytes;
    flags = CheckedObject::kLocal | CheckedObject::kShared;
  } else if (memory && declared.kind == Kind::Image) {
    images_.push_back({static_cast<Image&>(*memory), name.c_str(), declared.access});
  } else if (memory) {
    extent = memory->extent();
    flags |= (memory->flags() & CL_MEM_READ_ONLY) != 0 ? uint64_t{CheckedObject::kReadOnly} : 0;
    if (const Memory::Description& description = memory->description(); description.parent) {
      notes_[name.c_str()] = name + " is a sub-buffer, at offset " + std::to_string(description.offset) +
                             " of a buffer of " + std::to_string(description.parent->size()) + " bytes";
    }
  } else if (binding.sharedPointer != nullptr) {
    extent = context_->sharedMemory().extentAround(binding.sharedPointer).value_or(kAnywhere);
  }
  arguments_.push_back(objectOf(extent, flags, name.c_str()));
}

const CheckedObject* KnownObjects::widestArgumentAround(const std::byte* address) const {
  const CheckedObject* widest = nullptr;
  for (const CheckedObject& object : arguments_) {
    if (!isLocal(object) && object.bytes != kAnywhere.size() && object.holds(address, 1) &&
        (widest == nullptr || object.bytes > widest->bytes)) {
      widest = &object;
    }
  }
  return widest == nullptr && founder_ ? founder_->widestArgumentAround(address) : widest;
}

const CheckedObject* KnownObjects::around(const std::byte* address) {
  const CheckedObject* widest = widestArgumentAround(address);
  const std::optional<Extent> extent =
      widest == nullptr ? context_->sharedMemory().extentAround(address) : std::nullopt;
  if (!extent) {
    return widest;
  }
  const std::lock_guard lock(mutex_);
  return &allocations_.try_emplace(extent->first, objectOf(*extent, CheckedObject::kShared, "a shared allocation"))
              .first->second;
}

const KnownObjects::ImageArgument* KnownObjects::imageOf(const ImageDescriptor* descriptor, bool writes) const {
  using enum compiler::Argument::Access;
  const auto found = std::ranges::find_if(images_, [&](const ImageArgument& each) {
    return &each.image->descriptor() == descriptor && each.access != (writes ? ReadOnly : WriteOnly);
  });
  return found != images_.end() ? &*found : nullptr;
}

std::string KnownObjects::noteOn(const CheckedObject& object) const {
  if (founder_ && founder_->widestArgumentAround(object.begin) == &object) {
    return object.name + (" is of kernel '" + founder_->kernelName_ + "', which has enqueued this one");
  }
  const auto found = notes_.find(object.name);
  return found != notes_.end() ? found->second : "";
}

}  // namespace weft::platform
