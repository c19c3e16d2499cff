// The capabilities, extensions, decorations and extended instruction sets that kernels may use.

#include "compiler/spirv/support.h"

#include <llvm/ADT/STLExtras.h>

#include "compiler/spirv.h"
#include "compiler/spirv/newer.h"

namespace weft::compiler {

std::span<const uint32_t> spirvCapabilities() {
  static constexpr uint32_t kCapabilities[] = {
      spv::CapabilityAddresses,
      spv::CapabilityAtomicFloat16AddEXT,
      spv::CapabilityAtomicFloat16MinMaxEXT,
      spv::CapabilityAtomicFloat32AddEXT,
      spv::CapabilityAtomicFloat32MinMaxEXT,
      spv::CapabilityAtomicFloat64AddEXT,
      spv::CapabilityAtomicFloat64MinMaxEXT,
      spv::CapabilityBitInstructions,
      spv::CapabilityDeviceEnqueue,
      spv::CapabilityDotProduct,
      spv::CapabilityDotProductInput4x8Bit,
      spv::CapabilityDotProductInput4x8BitPacked,
      spv::CapabilityDotProductInputAll,
      spv::CapabilityExpectAssumeKHR,
      spv::CapabilityFPFastMathModeINTEL,
      spv::CapabilityFloat16,
      spv::CapabilityFloat16Buffer,
      spv::CapabilityFloat64,
      spv::CapabilityFunctionPointersINTEL,
      spv::CapabilityGenericPointer,
      spv::CapabilityGroupNonUniform,
      spv::CapabilityGroupNonUniformArithmetic,
      spv::CapabilityGroupNonUniformBallot,
      spv::CapabilityGroupNonUniformClustered,
      spv::CapabilityGroupNonUniformRotateKHR,
      spv::CapabilityGroupNonUniformShuffle,
      spv::CapabilityGroupNonUniformShuffleRelative,
      spv::CapabilityGroupNonUniformVote,
      spv::CapabilityGroupUniformArithmeticKHR,
      spv::CapabilityGroups,
      spv::CapabilityImage1D,
      spv::CapabilityImageBasic,
      spv::CapabilityImageBuffer,
      spv::CapabilityImageReadWrite,
      spv::CapabilityIndirectReferencesINTEL,
      spv::CapabilityInt16,
      spv::CapabilityInt64,
      spv::CapabilityInt64Atomics,
      spv::CapabilityInt8,
      spv::CapabilityKernel,
      spv::CapabilityLinkage,
      spv::CapabilityLiteralSampler,
      spv::CapabilityMemoryAccessAliasingINTEL,
      spv::CapabilityOptNoneINTEL,
      spv::CapabilityPipes,
      spv::CapabilitySampled1D,
      spv::CapabilitySampledBuffer,
      spv::CapabilityShaderClockKHR,
      spv::CapabilitySubgroupBufferBlockIOINTEL,
      spv::CapabilitySubgroupDispatch,
      spv::CapabilitySubgroupImageBlockIOINTEL,
      spv::CapabilitySubgroupShuffleINTEL,
      spv::CapabilityUniformDecoration,
      spv::CapabilityUnstructuredLoopControlsINTEL,
      spv::CapabilityVector16,
      spirv::kCapabilityArithmeticFence,
      spirv::kCapabilityCacheControls,
      spirv::kCapabilityGlobalVariableDecorations,
      spirv::kCapabilityGlobalVariableHostAccess,
      spirv::kCapabilitySubgroupBufferPrefetch,
  };
  return kCapabilities;
}

std::span<const char* const> spirvExtensions() {
  static constexpr const char* kExtensions[] = {
      "SPV_EXT_arithmetic_fence",
      "SPV_EXT_optnone",
      "SPV_EXT_relaxed_printf_string_address_space",
      "SPV_EXT_shader_atomic_float16_add",
      "SPV_EXT_shader_atomic_float_add",
      "SPV_EXT_shader_atomic_float_min_max",
      "SPV_INTEL_arithmetic_fence",
      "SPV_INTEL_cache_controls",
      "SPV_INTEL_fp_fast_math_mode",
      "SPV_INTEL_function_pointers",
      "SPV_INTEL_global_variable_decorations",
      "SPV_INTEL_global_variable_host_access",
      "SPV_INTEL_memory_access_aliasing",
      "SPV_INTEL_optnone",
      "SPV_INTEL_subgroup_buffer_prefetch",
      "SPV_INTEL_subgroups",
      "SPV_INTEL_unstructured_loop_controls",
      "SPV_KHR_bit_instructions",
      "SPV_KHR_expect_assume",
      "SPV_KHR_integer_dot_product",
      "SPV_KHR_linkonce_odr",
      "SPV_KHR_no_integer_wrap_decoration",
      "SPV_KHR_non_semantic_info",
      "SPV_KHR_shader_clock",
      "SPV_KHR_subgroup_rotate",
      "SPV_KHR_uniform_group_instructions",
  };
  return kExtensions;
}

std::span<const char* const> spirvInstructionSets() {
  static constexpr const char* kSets[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};
  return kSets;
}

void spirv::requireSupported(const Binary& binary) {
  bool hasMemoryModel = false;
  for (const Instruction& each : binary.instructions()) {
    if (each.opcode == spv::OpExtInstImport && each.text(0) != "OpenCL.std") {
      binary.refuse(each, "this instruction set is not supported");
    } else if (each.opcode == spv::OpMemoryModel) {
      if (each[0] != spv::AddressingModelPhysical64 || each[1] != spv::MemoryModelOpenCL) {
        binary.refuse(each, "the module must be for OpenCL with 64-bit addresses, as --target=spirv64 gives");
      }
      hasMemoryModel = true;
    }
  }
  binary.requireGrammatical();
  if (!hasMemoryModel) {
    throw Error(Error::Cause::Program, "error: the SPIR-V module has no OpMemoryModel\n");
  }
}

bool spirv::isSupportedDecoration(const Instruction& decoration) {
  constexpr uint32_t kFirstOfExtensions = 4096;
  constexpr spv::Decoration kHints[] = {
      spv::DecorationNoSignedWrap,     spv::DecorationNoUnsignedWrap,      spv::DecorationReferencedIndirectlyINTEL,
      spv::DecorationStackCallINTEL,   spv::DecorationUserSemantic,        spv::DecorationAliasScopeINTEL,
      spv::DecorationNoAliasINTEL,     spv::DecorationBufferLocationINTEL, kDecorationInitMode,
      kDecorationImplementInRegisters, kDecorationArgumentAttribute,       kDecorationLoadCacheControl,
      kDecorationStoreCacheControl,
  };
  const uint64_t which = decoration[1];
  return which < kFirstOfExtensions
             ? !decoration.isNewer
             : llvm::is_contained(kHints, which) || llvm::is_contained(kHostAccessDecorations, which);
}

bool spirv::isIgnoredSet(llvm::StringRef name) {
  return name.starts_with("NonSemantic.") || name.ends_with("DebugInfo.100") || name == "DebugInfo" ||
         name == "SPIRV.debug";
}

}  // namespace weft::compiler
