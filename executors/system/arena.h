#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::executors {

constexpr uint64_t divideUp(uint64_t value, uint64_t divisor) { return value / divisor + (value % divisor != 0); }
constexpr uint64_t roundUp(uint64_t value, uint64_t step) { return divideUp(value, step) * step; }

/// Scratch pages that are reused from launch to launch, with an inaccessible page below them. A page costs memory only
/// once it is touched.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { release(); }

  /// At least `bytes`, whose contents are unspecified, and the address past them, which is then no buffer's. Throws
  /// `std::system_error` if the system refuses.
  std::byte* reserve(size_t bytes) {
    if (bytes > 0 && bytes >= size_) {
      grow(bytes + 1);
    }
    return start_;
  }

  /// Gives an arena of more than `keptBytes` back to the system.
  void trim(size_t keptBytes = size_t{128} << 20);

 private:
  void grow(size_t bytes);
  void release();

  std::byte* start_ = nullptr;
  size_t size_ = 0;
};

}  // namespace weft::executors
