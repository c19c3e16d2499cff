#pragma once

// What Weft reads although it is newer than the system's SPIR-V headers and parser.

#include <spirv/unified1/spirv.hpp>

namespace weft::compiler::spirv {

inline constexpr auto kOpArithmeticFence = spv::Op(6145);
inline constexpr auto kOpSubgroupBlockPrefetch = spv::Op(6221);

inline constexpr uint32_t kCapabilityArithmeticFence = 6144;
inline constexpr uint32_t kCapabilityGlobalVariableDecorations = 6146;
inline constexpr uint32_t kCapabilityGlobalVariableHostAccess = 6187;
inline constexpr uint32_t kCapabilitySubgroupBufferPrefetch = 6220;
inline constexpr uint32_t kCapabilityCacheControls = 6441;

/// It has one number in SPV_INTEL_global_variable_decorations, and another in the extension that replaces that.
inline constexpr spv::Decoration kHostAccessDecorations[] = {spv::Decoration(6147), spv::Decoration(6188)};
inline constexpr auto kDecorationInitMode = spv::Decoration(6148);
inline constexpr auto kDecorationImplementInRegisters = spv::Decoration(6149);
inline constexpr auto kDecorationArgumentAttribute = spv::Decoration(6409);
inline constexpr auto kDecorationLoadCacheControl = spv::Decoration(6442);
inline constexpr auto kDecorationStoreCacheControl = spv::Decoration(6443);

}  // namespace weft::compiler::spirv
