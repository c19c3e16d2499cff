#include "compiler/frontend/signatures.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/error.h"
#include "compiler/frontend/call_graph.h"
#include "compiler/frontend/limits.h"
#include "compiler/frontend/options.h"
#include "compiler/ir/basics.h"
#include "compiler/language.h"
#include "compiler/spirv.h"

namespace weft::compiler {
namespace {

using llvm::StringRef;

uint64_t integerAt(const llvm::MDNode& node, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(node.getOperand(index))->getZExtValue();
}

/// One entry of the lists that Clang attaches to a kernel.
StringRef argumentInfo(const llvm::Argument& parameter, StringRef list) {
  const llvm::MDNode* node = parameter.getParent()->getMetadata(list);
  return node ? llvm::cast<llvm::MDString>(node->getOperand(parameter.getArgNo()))->getString() : "";
}

Argument::Kind kindOf(const llvm::Argument& parameter, Argument::Access access) {
  if (!parameter.getType()->isPointerTy() || parameter.hasByValAttr()) {
    return Argument::Kind::Value;
  }
  if (access != Argument::Access::None) {
    return argumentInfo(parameter, "kernel_arg_type_qual").contains("pipe") ? Argument::Kind::Pipe
                                                                            : Argument::Kind::Image;
  }
  if (argumentInfo(parameter, "kernel_arg_base_type") == "queue_t") {
    return Argument::Kind::Queue;
  }
  if (argumentInfo(parameter, "kernel_arg_base_type") == "sampler_t") {
    return Argument::Kind::Sampler;
  }
  switch (parameter.getType()->getPointerAddressSpace()) {
    case kLocal:
      return Argument::Kind::LocalPointer;
    case kConstant:
      return Argument::Kind::ConstantPointer;
    default:
      return Argument::Kind::GlobalPointer;
  }
}

/// `blockBytes` is the size of the argument block so far, and grows.
Argument describeArgument(const llvm::Argument& parameter, uint64_t& blockBytes) {
  const llvm::DataLayout& layout = parameter.getParent()->getDataLayout();
  llvm::Type* type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
  const llvm::Align alignment =
      parameter.hasByValAttr() ? parameter.getParamAlign().valueOrOne() : layout.getABITypeAlign(type);
  const StringRef qualifiers = argumentInfo(parameter, "kernel_arg_type_qual");

  Argument argument;
  argument.access = llvm::StringSwitch<Argument::Access>(argumentInfo(parameter, "kernel_arg_access_qual"))
                        .Case("read_only", Argument::Access::ReadOnly)
                        .Case("write_only", Argument::Access::WriteOnly)
                        .Case("read_write", Argument::Access::ReadWrite)
                        .Default(Argument::Access::None);
  argument.kind = kindOf(parameter, argument.access);
  argument.offset = llvm::alignTo(blockBytes, alignment);
  argument.size = layout.getTypeAllocSize(type);
  argument.name = argumentInfo(parameter, "kernel_arg_name");
  argument.typeName = argumentInfo(parameter, "kernel_arg_type");
  argument.imageType = argument.kind == Argument::Kind::Image ? argumentInfo(parameter, "kernel_arg_base_type") : "";
  argument.isConst = qualifiers.contains("const");
  argument.isRestrict = qualifiers.contains("restrict");
  argument.isVolatile = qualifiers.contains("volatile");
  blockBytes = llvm::alignTo(blockBytes, alignment) + layout.getTypeAllocSize(type);
  return argument;
}

std::string hintedTypeName(const llvm::MDNode& hint) {
  llvm::Type* type = llvm::cast<llvm::ValueAsMetadata>(hint.getOperand(0))->getType();
  const unsigned sizeClass = llvm::Log2_32(type->getScalarSizeInBits() / 8);
  constexpr const char* kIntegers[] = {"char", "short", "int", "long"};
  constexpr const char* kFloats[] = {"", "half", "float", "double"};
  std::string name = type->isFPOrFPVectorTy() || integerAt(hint, 1) != 0 ? "" : "u";
  name += type->isFPOrFPVectorTy() ? kFloats[sizeClass % 4] : kIntegers[sizeClass % 4];
  if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    name += std::to_string(vector->getNumElements());
  }
  return name;
}

std::string describeAttributes(const llvm::Function& kernel) {
  std::vector<std::string> attributes;
  for (const StringRef name :
       {"reqd_work_group_size", "work_group_size_hint", "intel_reqd_sub_group_size", kSubGroupCountName.data()}) {
    if (const llvm::MDNode* node = kernel.getMetadata(name)) {
      std::vector<std::string> numbers;
      numbers.reserve(node->getNumOperands());
      for (unsigned index = 0; index < node->getNumOperands(); ++index) {
        numbers.push_back(std::to_string(integerAt(*node, index)));
      }
      attributes.push_back(name.str() + "(" + llvm::join(numbers, ",") + ")");
    }
  }
  if (const llvm::MDNode* hint = kernel.getMetadata("vec_type_hint")) {
    attributes.push_back("vec_type_hint(" + hintedTypeName(*hint) + ")");
  }
  return llvm::join(attributes, " ");
}

uint32_t subGroupSizeOf(const llvm::Function& kernel) {
  const llvm::MDNode* required = kernel.getMetadata("intel_reqd_sub_group_size");
  const uint64_t size = required ? integerAt(*required, 0) : kDefaultSubGroupSize;
  if (!llvm::is_contained(kSubGroupSizes, size)) {
    throw Error(Error::Cause::Program, "error: kernel '" + kernel.getName().str() + "' requires a sub-group size of " +
                                           std::to_string(size) + "; it may be 8, 16, 32 or 64\n");
  }
  return size;
}

uint64_t sizeOf(const llvm::GlobalVariable& variable) {
  const uint64_t bytes = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  return llvm::alignTo(bytes, variable.getAlign().valueOrOne());
}

KernelSignature describeKernel(const llvm::Function& kernel, const Reach& reach) {
  KernelSignature signature;
  signature.name = kernel.getName();
  uint64_t blockBytes = 0;
  for (const llvm::Argument& parameter : kernel.args()) {
    signature.arguments.push_back(describeArgument(parameter, blockBytes));
  }
  if (blockBytes > kMaxArgumentBytes) {
    throw Error(Error::Cause::Program, "error: the arguments of kernel '" + signature.name + "' take more than " +
                                           std::to_string(kMaxArgumentBytes) + " bytes\n");
  }
  signature.argumentBytes = blockBytes;
  if (const llvm::MDNode* size = kernel.getMetadata("reqd_work_group_size")) {
    signature.requiredLocalSize = Size3{integerAt(*size, 0), integerAt(*size, 1), integerAt(*size, 2)};
  }
  signature.attributes = describeAttributes(kernel);
  signature.subGroupSize = subGroupSizeOf(kernel);
  for (const llvm::GlobalVariable* variable : reach.localVariables) {
    signature.localBytes = llvm::SaturatingAdd(signature.localBytes, sizeOf(*variable));
  }
  signature.privateBytes = reach.privateBytes;
  signature.needsUniformGroups = kernel.getFnAttribute("uniform-work-group-size").getValueAsString() == "true";
  const llvm::DISubprogram* description = kernel.getSubprogram();
  signature.hasDebugInformation = description &&
                                  description->getUnit()->getEmissionKind() == llvm::DICompileUnit::FullDebug &&
                                  description->getUnit()->getFlags() != kNamesOnly;
  signature.prints = reach.prints;
  return signature;
}

}  // namespace

std::vector<KernelSignature> describeKernels(const llvm::Module& module) {
  CallGraph calls;
  std::vector<KernelSignature> kernels;
  for (const llvm::Function& function : module) {
    if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration()) {
      kernels.push_back(describeKernel(function, calls.reach(function)));
    }
  }
  return kernels;
}

/// It is kept among the attributes, which are part of a program binary.
std::optional<uint64_t> requiredSubGroupCount(const KernelSignature& kernel) {
  StringRef rest = StringRef(kernel.attributes).split(kSubGroupCountName).second;
  uint64_t count = 0;
  return rest.consume_front("(") && !rest.consumeInteger(10, count) ? std::optional(count) : std::nullopt;
}

uint64_t measureGlobalVariables(const llvm::Module& module) {
  uint64_t bytes = 0;
  uint64_t initializedBytes = 0;
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration() && !variable.use_empty()) {
      throw Error(Error::Cause::Program, "error: undefined variable '" + variable.getName().str() + "'\n");
    }
    if (!variable.isDeclaration() && variable.getAddressSpace() == kGlobal) {
      bytes = llvm::SaturatingAdd(bytes, sizeOf(variable));
    }
    if (variable.hasInitializer() &&
        (variable.isConstant() ||
         !llvm::isa<llvm::ConstantAggregateZero, llvm::UndefValue>(variable.getInitializer()))) {
      initializedBytes = llvm::SaturatingAdd(initializedBytes, sizeOf(variable));
    }
  }
  if (initializedBytes > kMaxInitializedBytes) {
    throw Error(Error::Cause::Program, "error: constants and initialized variables take more than " +
                                           std::to_string(kMaxInitializedBytes) + " bytes\n");
  }
  return bytes;
}

}  // namespace weft::compiler
