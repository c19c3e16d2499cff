#include "platform/memory/memory.h"

namespace weft::platform {

Memory::Memory(Context& context, Description description)
    : ContextObject(kKind, context), description_(std::move(description)) {
  if (description_.parent) {
    data_ = description_.parent->data() + description_.offset;
  } else if (description_.borrowed != nullptr) {
    data_ = static_cast<std::byte*>(description_.borrowed);
  } else {
    allocation_ = Allocation(size());
    data_ = allocation_.data();
  }
}

void Memory::addMapping(const void* address) {
  const std::lock_guard lock(mutex_);
  mappings_.insert(address);
}

bool Memory::removeMapping(const void* address) {
  const std::lock_guard lock(mutex_);
  return !mappings_.extract(address).empty();
}

size_t Memory::mappingCount() const {
  const std::lock_guard lock(mutex_);
  return mappings_.size();
}

}  // namespace weft::platform
