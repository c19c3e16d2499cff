#include "bench/framework/reference_store.h"

#include <unistd.h>

namespace weft::bench {

bool ReferenceStore::load(std::span<std::byte> into) {
  const bool found = pread(descriptor_, into.data(), into.size(), offset_) == std::ssize(into);
  if (found) {
    offset_ += into.size();
  }
  return found;
}

void ReferenceStore::save(std::span<const std::byte> from) {
  if (pwrite(descriptor_, from.data(), from.size(), offset_) != std::ssize(from)) {
    // A later result would leave a hole that reads as zeros.
    descriptor_ = -1;
  }
  offset_ += from.size();
}

}  // namespace weft::bench
