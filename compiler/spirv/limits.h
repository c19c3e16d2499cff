#pragma once

// What the reader refuses, so that no module can exhaust the host's memory or the compiler's stack.

#include <cstddef>
#include <cstdint>

namespace weft::compiler::spirv {

inline constexpr size_t kMaxModuleBytes = size_t{256} << 20;

/// Of structures and arrays within each other. SPIR-V itself sets this limit.
inline constexpr unsigned kMaxTypeDepth = 255;

/// The scalars in one type, counting an empty structure as one.
inline constexpr uint64_t kMaxTypeScalars = uint64_t{1} << 32;

/// The scalars in a value that is rebuilt part by part, as by `OpCopyLogical`.
inline constexpr uint64_t kMaxRebuiltScalars = 4096;

/// The operations in the value of one `OpSpecConstantOp` that depends on an address.
inline constexpr unsigned kMaxConstantOperations = 256;

inline constexpr uint64_t kMaxAlignmentBytes = uint64_t{1} << 28;

}  // namespace weft::compiler::spirv
