#pragma once

#include <cstddef>
#include <span>

namespace weft::bench {

/// A file in which the first process to run a workload leaves the reference results for those after it.
class ReferenceStore {
 public:
  /// Keeps nothing.
  ReferenceStore() = default;
  explicit ReferenceStore(int descriptor) : descriptor_(descriptor) {}

  /// Reads the next result, if it is there.
  bool load(std::span<std::byte> into);
  /// Adds the result that `load` did not find.
  void save(std::span<const std::byte> from);

 private:
  int descriptor_ = -1;
  size_t offset_ = 0;
};

}  // namespace weft::bench
