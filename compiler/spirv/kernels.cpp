#include "compiler/spirv/kernels.h"
#include "compiler/checks.h"

#include <llvm/ADT/StringMap.h>

#include "compiler/frontend/call_graph.h"
#include "compiler/frontend/leave_out_kernels.h"
#include "compiler/frontend/signatures.h"
#include "compiler/language.h"
#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/images.h"
#include "compiler/spirv/linkage.h"

namespace weft::compiler::spirv {
namespace {

using llvm::StringRef;
using llvm::Twine;

/// What a module has kept of a type's name. Only a small integer may still show that it had no sign.
std::string typeNameOf(const Reader& reader, const Type& type, bool isUnsigned, unsigned pointers = 0) {
  if (isOf(type.value, kNumbers)) {
    return openClName(type.value, isUnsigned);
  }
  switch (type.declaration->opcode) {
    case spv::OpTypePointer:
      // A pointer may lead back to itself.
      return (pointers < 2 ? typeNameOf(reader, *type.parts[0], false, pointers + 1) : "void") + "*";
    case spv::OpTypeArray:
      return typeNameOf(reader, *type.parts[0], false, pointers);
    case spv::OpTypeImage:
      return ImageShape(type).name() + "_t";
    case spv::OpTypeSampler:
      return "sampler_t";
    case spv::OpTypeQueue:
      return "queue_t";
    case spv::OpTypeBool:
      return "bool";
    case spv::OpTypeStruct: {
      const auto [keyword, name] = reader.annotations.name(type.declaration->result).split('.');
      return name.empty() ? (keyword.empty() ? "struct" : keyword.str()) : (keyword + " " + name).str();
    }
    default:
      return "void";
  }
}

bool canBeArgument(const Type& type, const llvm::Argument& parameter) {
  if (parameter.hasByValAttr()) {
    return !type.is(spv::OpTypeSampledImage);
  }
  if (type.is(spv::OpTypePointer)) {
    return llvm::is_contained({kGlobal, kConstant, kLocal}, type.value->getPointerAddressSpace());
  }
  return isOf(type.value, kNumbers) ||
         llvm::is_contained({spv::OpTypeImage, spv::OpTypeSampler, spv::OpTypePipe, spv::OpTypeQueue},
                            type.declaration->opcode);
}

const char* accessOf(const Type& type) {
  if (type.is(spv::OpTypePipe)) {
    return (*type.declaration)[0] == spv::AccessQualifierWriteOnly ? "write_only" : "read_only";
  }
  return type.is(spv::OpTypeImage) ? ImageShape(type).accessName() : "none";
}

/// The functions that use `variable`, and those that call them.
DenseSet<const Value*> functionsThatReach(const llvm::GlobalVariable& variable) {
  DenseSet<const Value*> reached;
  SmallVector<const Value*> pending = {&variable};
  while (!pending.empty()) {
    for (const llvm::User* user : pending.pop_back_val()->users()) {
      const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
      if (const Value* next = instruction ? instruction->getFunction() : user; reached.insert(next).second) {
        pending.push_back(next);
      }
    }
  }
  return reached;
}

class KernelMaker {
 public:
  KernelMaker(Reader& reader, SourceLines& lines) : reader_(reader), builder_(reader.builder), lines_(lines) {
    for (const Instruction& each : reader.binary.instructions()) {
      if (each.opcode == spv::OpExecutionMode || each.opcode == spv::OpExecutionModeId) {
        modes_[each[0]].push_back(&each);
      } else if (each.opcode == spv::OpString && each.text(0).starts_with("kernel_arg_type")) {
        const auto [key, list] = each.text(0).rsplit('.');
        recordedLists_[key] = list;
      }
    }
    for (const auto& [variable, value] : reader.initializedLocals) {
      for (const Value* function : functionsThatReach(*variable)) {
        initializedLocals_[function].emplace_back(variable, value);
      }
    }
  }

  void make(const Instruction& entryPoint) {
    reader_.moveTo(entryPoint);
    reader_.require(entryPoint[0] == spv::ExecutionModelKernel, "only kernels are supported");
    Function* kernel = nullptr;
    try {
      const Reader::Callable& body = reader_.function(entryPoint[1]);
      reader_.require(body.type->parts[0]->is(spv::OpTypeVoid) && !body.function->isDeclaration(),
                      "an entry point must be a function of this module that returns nothing");
      kernel = declare(body.function->getFunctionType(), entryPoint.text(2));
      wrap(*kernel, *body.function);
      describeArguments(*kernel, body);
      for (const Instruction* mode : modes_.lookup(entryPoint[1])) {
        reader_.moveTo(*mode);
        applyMode(*kernel, *mode);
      }
    } catch (const Unsupported& cause) {
      kernel = kernel ? kernel : declare(llvm::FunctionType::get(builder_.getVoidTy(), false), entryPoint.text(2));
      markUnsupported(*kernel, cause.what());
    }
  }

 private:
  Function* declare(llvm::FunctionType* type, StringRef name) {
    // Khronos' translator exports a kernel's body under the kernel's name. Clang has another name for that.
    Function* namesake = reader_.module.getFunction(name);
    if (namesake && !namesake->isDeclaration() && namesake->getCallingConv() != llvm::CallingConv::SPIR_KERNEL) {
      namesake->setName(kKernelBodyPrefix + name);
    }
    Function* kernel = Function::Create(type, Function::ExternalLinkage, "", reader_.module);
    claimName(reader_, *kernel, name);
    kernel->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
    return kernel;
  }

  void wrap(Function& kernel, Function& body) {
    kernel.setAttributes(body.getAttributes());
    kernel.addFnAttr("uniform-work-group-size", reader_.settings.needsUniformGroups ? "true" : "false");
    builder_.SetInsertPoint(BasicBlock::Create(builder_.getContext(), "", &kernel));
    lines_.enter(kernel);
    initializeLocalMemory(body);
    llvm::CallInst* call = builder_.CreateCall(&body, SmallVector<Value*>(llvm::make_pointer_range(kernel.args())));
    call->setCallingConv(body.getCallingConv());
    call->setAttributes(body.getAttributes());
    builder_.CreateRetVoid();
  }

  void initializeLocalMemory(const Function& body) {
    const auto found = initializedLocals_.find(&body);
    if (found == initializedLocals_.end()) {
      return;
    }
    emitIf(builder_, builder_.CreateIsNull(callBuiltin(reader_, "get_local_linear_id", builder_.getInt64Ty(), {})),
           [&] {
             for (const auto& [variable, value] : found->second) {
               reader_.store(value, variable, variable->getAlign().valueOrOne());
             }
           });
    callBuiltin(reader_, "work_group_barrier", builder_.getVoidTy(), asUnsigned(builder_.getInt32(kLocalFence)));
  }

  std::string qualifiersOf(Id parameter) const {
    const Annotations& notes = reader_.annotations;
    const bool isRestrict =
        notes.has(parameter, spv::FunctionParameterAttributeNoAlias) || notes.has(parameter, spv::DecorationRestrict);
    return std::string(notes.has(parameter, spv::FunctionParameterAttributeNoWrite) ? "const " : "") +
           (isRestrict ? "restrict " : "") + (notes.has(parameter, spv::DecorationVolatile) ? "volatile" : "");
  }

  void describeArguments(Function& kernel, const Reader::Callable& body) {
    llvm::StringMap<std::vector<std::string>> lists;
    for (const auto [index, parameter] : llvm::enumerate(body.parameters)) {
      reader_.moveTo(*parameter);
      const Type& declared = reader_.resultType();
      const bool isCopied = body.argument(index).hasByValAttr();
      reader_.require(canBeArgument(declared, body.argument(index)), "a kernel cannot take an argument of this type");
      const Type& type = isCopied && !declared.isAggregate() ? reader_.pointee(declared) : declared;
      const std::string typeName =
          typeNameOf(reader_, type, reader_.annotations.has(parameter->result, spv::FunctionParameterAttributeZext));
      const bool isPointer = type.is(spv::OpTypePointer) && !isCopied;
      const bool isToConstant = isPointer && type.value->getPointerAddressSpace() == kConstant;
      lists["kernel_arg_name"].push_back(reader_.annotations.name(parameter->result).str());
      lists["kernel_arg_type"].push_back(typeName);
      lists["kernel_arg_base_type"].push_back(typeName);
      lists["kernel_arg_type_qual"].push_back((isToConstant ? "const " : "") + (isPointer
                                                                                    ? qualifiersOf(parameter->result)
                                                                                : type.is(spv::OpTypePipe) ? "pipe"
                                                                                                           : ""));
      lists["kernel_arg_access_qual"].emplace_back(isCopied ? "none" : accessOf(type));
    }
    for (auto& [list, entries] : lists) {
      // On request, the translator records the types as they were written, each followed by a comma.
      SmallVector<StringRef> recorded;
      recordedLists_.lookup((list + "." + kernel.getName()).str()).split(recorded, ',');
      SmallVector<llvm::Metadata*> nodes;
      for (const auto [index, entry] : llvm::enumerate(entries)) {
        nodes.push_back(llvm::MDString::get(
            kernel.getContext(), recorded.size() == entries.size() + 1 ? recorded[index] : StringRef(entry)));
      }
      kernel.setMetadata(list, llvm::MDNode::get(kernel.getContext(), nodes));
    }
  }

  void setNumbers(Function& kernel, StringRef name, const Instruction& mode, bool areIds = false) {
    SmallVector<llvm::Metadata*> numbers;
    for (size_t index = 2; index < mode.size(); ++index) {
      const uint64_t number = areIds ? reader_.constant(index) : mode[index];
      reader_.require(number > 0 && llvm::isUInt<31>(number), "the size " + Twine(number) + " is out of range");
      numbers.push_back(llvm::ConstantAsMetadata::get(builder_.getInt32(number)));
    }
    kernel.setMetadata(name, llvm::MDNode::get(kernel.getContext(), numbers));
  }

  void setVectorHint(Function& kernel, uint64_t code) {
    llvm::Type* scalars[] = {builder_.getInt8Ty(), builder_.getInt16Ty(), builder_.getInt32Ty(), builder_.getInt64Ty(),
                             builder_.getHalfTy(), builder_.getFloatTy(), builder_.getDoubleTy()};
    const size_t scalar = code & 0xffff;
    reader_.require(scalar < std::size(scalars), "this names no type");
    llvm::Type* type = withWidth(scalars[scalar], std::max<unsigned>(code >> 16, 1));
    kernel.setMetadata("vec_type_hint", llvm::MDNode::get(kernel.getContext(),
                                                          {llvm::ConstantAsMetadata::get(llvm::PoisonValue::get(type)),
                                                           llvm::ConstantAsMetadata::get(builder_.getInt32(1))}));
  }

  void applyMode(Function& kernel, const Instruction& mode) {
    if (mode.isNewer) {
      reader_.lack("this execution mode is not supported");
    }
    switch (mode[1]) {
      case spv::ExecutionModeLocalSize:
      case spv::ExecutionModeLocalSizeId:
        return setNumbers(kernel, "reqd_work_group_size", mode, mode[1] == spv::ExecutionModeLocalSizeId);
      case spv::ExecutionModeLocalSizeHint:
      case spv::ExecutionModeLocalSizeHintId:
        return setNumbers(kernel, "work_group_size_hint", mode, mode[1] == spv::ExecutionModeLocalSizeHintId);
      case spv::ExecutionModeSubgroupsPerWorkgroup:
      case spv::ExecutionModeSubgroupsPerWorkgroupId:
        return setNumbers(kernel, kSubGroupCountName, mode, mode[1] != spv::ExecutionModeSubgroupsPerWorkgroup);
      case spv::ExecutionModeSubgroupSize:
        if (!llvm::is_contained(kSubGroupSizes, mode[2])) {
          reader_.lack("there is no sub-group size of " + Twine(mode[2]) + "; it may be 8, 16, 32 or 64");
        }
        return setNumbers(kernel, "intel_reqd_sub_group_size", mode);
      case spv::ExecutionModeVecTypeHint:
        return setVectorHint(kernel, mode[2]);
      case spv::ExecutionModeContractionOff:  // Only `mad` and `fma` are ever fused. The rest are hints.
      case spv::ExecutionModeMaxWorkgroupSizeINTEL:
      case spv::ExecutionModeMaxWorkDimINTEL:
      case spv::ExecutionModeNoGlobalOffsetINTEL:
      case spv::ExecutionModeNumSIMDWorkitemsINTEL:
        return;
      default:
        reader_.lack("this execution mode is not supported");
    }
  }

  Reader& reader_;
  Builder& builder_;
  SourceLines& lines_;
  DenseMap<Id, SmallVector<const Instruction*>> modes_;
  llvm::StringMap<StringRef> recordedLists_;
  DenseMap<const Value*, decltype(Reader::initializedLocals)> initializedLocals_;
};

}  // namespace

void defineKernels(Reader& reader, SourceLines& lines) {
  KernelMaker maker(reader, lines);
  // Compilers make entry points of blocks too, although no host could launch them.
  const DenseSet<Id> blocks(llvm::from_range, llvm::map_range(reader.binary.instructions(), blockOf));
  for (const Instruction& instruction : reader.binary.instructions()) {
    if (instruction.opcode == spv::OpEntryPoint && !blocks.contains(instruction[1])) {
      maker.make(instruction);
    }
  }
}

}  // namespace weft::compiler::spirv
