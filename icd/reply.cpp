#include "icd/reply.h"

#include <cstring>

namespace weft::icd {

void Reply::devices(const std::vector<Ref<Device>>& values) const {
  std::vector<AnyHandle> handles;
  std::ranges::transform(values, std::back_inserter(handles), handleOf, &Ref<Device>::get);
  list(handles);
}

void* Reply::reserve(size_t size) const {
  require(destination_ == nullptr || capacity_ >= size, CL_INVALID_VALUE, "there is too little room for the answer");
  store(sizeNeeded_, size);
  return destination_;
}

void Reply::bytes(const void* source, size_t size) const {
  if (reserve(size) != nullptr && size > 0) {
    std::memcpy(destination_, source, size);
  }
}

}  // namespace weft::icd
