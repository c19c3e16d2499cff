#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace weft::compiler {

/// What the name of one of Intel's block functions says, as in "intel_sub_group_block_read_us4".
struct BlockAccess {
  enum class Kind { Read, Write, Prefetch };

  Kind kind = Kind::Read;
  unsigned bits = 32;
  unsigned width = 1;

  static std::optional<BlockAccess> of(llvm::StringRef name);
};

}  // namespace weft::compiler
