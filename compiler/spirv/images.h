#pragma once

#include "compiler/spirv/reader.h"

namespace weft::compiler::spirv {

/// What an `OpTypeImage` says.
struct ImageShape {
  explicit ImageShape(const Type& image);

  /// Such as "image2d_array".
  std::string name() const;
  /// Such as "read_only".
  const char* accessName() const;

  unsigned dimensions;
  bool isBuffer;
  bool isDepth;
  bool isArray;
  uint64_t access;
};

}  // namespace weft::compiler::spirv
