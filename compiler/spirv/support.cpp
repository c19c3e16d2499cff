// The capabilities, extensions and extended instruction sets that a module may declare.

#include "compiler/spirv/support.h"

#include <llvm/ADT/STLExtras.h>

#include "compiler/error.h"
#include "compiler/spirv.h"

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
      spv::CapabilityDotProduct,
      spv::CapabilityDotProductInput4x8Bit,
      spv::CapabilityDotProductInput4x8BitPacked,
      spv::CapabilityDotProductInputAll,
      spv::CapabilityExpectAssumeKHR,
      spv::CapabilityFloat16,
      spv::CapabilityFloat16Buffer,
      spv::CapabilityFloat64,
      spv::CapabilityGenericPointer,
      spv::CapabilityGroupNonUniform,
      spv::CapabilityGroupNonUniformArithmetic,
      spv::CapabilityGroupNonUniformBallot,
      spv::CapabilityGroupNonUniformClustered,
      spv::CapabilityGroupNonUniformRotateKHR,
      spv::CapabilityGroupNonUniformShuffle,
      spv::CapabilityGroupNonUniformShuffleRelative,
      spv::CapabilityGroupNonUniformVote,
      spv::CapabilityGroups,
      spv::CapabilityImage1D,
      spv::CapabilityImageBasic,
      spv::CapabilityImageBuffer,
      spv::CapabilityImageReadWrite,
      spv::CapabilityInt16,
      spv::CapabilityInt64,
      spv::CapabilityInt64Atomics,
      spv::CapabilityInt8,
      spv::CapabilityKernel,
      spv::CapabilityLinkage,
      spv::CapabilityLiteralSampler,
      spv::CapabilityOptNoneINTEL,
      spv::CapabilitySampled1D,
      spv::CapabilitySampledBuffer,
      spv::CapabilityShaderClockKHR,
      spv::CapabilitySubgroupDispatch,
      spv::CapabilityUniformDecoration,
      spv::CapabilityVector16,
  };
  return kCapabilities;
}

std::span<const char* const> spirvExtensions() {
  static constexpr const char* kExtensions[] = {
      "SPV_EXT_optnone",
      "SPV_EXT_shader_atomic_float16_add",
      "SPV_EXT_shader_atomic_float_add",
      "SPV_EXT_shader_atomic_float_min_max",
      "SPV_INTEL_optnone",
      "SPV_KHR_bit_instructions",
      "SPV_KHR_expect_assume",
      "SPV_KHR_integer_dot_product",
      "SPV_KHR_linkonce_odr",
      "SPV_KHR_no_integer_wrap_decoration",
      "SPV_KHR_non_semantic_info",
      "SPV_KHR_shader_clock",
      "SPV_KHR_subgroup_rotate",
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
    if (each.opcode == spv::OpCapability && !llvm::is_contained(spirvCapabilities(), each[0])) {
      binary.refuse(each, "this capability is not supported");
    } else if (each.opcode == spv::OpExtension && !llvm::is_contained(spirvExtensions(), each.text(0))) {
      binary.refuse(each, "this extension is not supported");
    } else if (each.opcode == spv::OpExtInstImport && each.text(0) != "OpenCL.std") {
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

bool spirv::isIgnoredSet(llvm::StringRef name) {
  return name.starts_with("NonSemantic.") || name.ends_with("DebugInfo.100") || name == "DebugInfo" ||
         name == "SPIRV.debug";
}

}  // namespace weft::compiler
