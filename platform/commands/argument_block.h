#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <span>

#include "compiler/abi.h"

namespace weft::platform {

/// An aligned copy of a kernel's arguments, which needs no allocation of its own unless it is large.
class ArgumentBlock {
 public:
  explicit ArgumentBlock(std::span<const std::byte> bytes)
      : storage_(bytes.size() + kMaxAlignment - 1, boost::container::default_init),
        bytes_(storage_.data() + -reinterpret_cast<uintptr_t>(storage_.data()) % kMaxAlignment, bytes.size()) {
    std::ranges::copy(bytes, bytes_.begin());
  }
  ArgumentBlock(const ArgumentBlock& other) : ArgumentBlock(other.bytes_) {}
  ArgumentBlock& operator=(const ArgumentBlock&) = delete;

  std::byte* data() const { return bytes_.data(); }

 private:
  boost::container::small_vector<std::byte, kMaxAlignment + 64> storage_;
  std::span<std::byte> bytes_;
};

}  // namespace weft::platform
