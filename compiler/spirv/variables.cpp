#include "compiler/ir/tags.h"
#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/linkage.h"
#include "compiler/spirv/newer.h"

namespace weft::compiler::spirv {
namespace {

struct Query {
  spv::BuiltIn variable;
  const char* function;
  unsigned bits;
  unsigned width = 1;  ///< With 3, the function takes an axis.
};

constexpr Query kQueries[] = {
    {spv::BuiltInWorkDim, "get_work_dim", 32},
    {spv::BuiltInGlobalSize, "get_global_size", 64, 3},
    {spv::BuiltInGlobalInvocationId, "get_global_id", 64, 3},
    {spv::BuiltInGlobalOffset, "get_global_offset", 64, 3},
    {spv::BuiltInGlobalLinearId, "get_global_linear_id", 64},
    {spv::BuiltInWorkgroupSize, "get_local_size", 64, 3},
    {spv::BuiltInEnqueuedWorkgroupSize, "get_enqueued_local_size", 64, 3},
    {spv::BuiltInLocalInvocationId, "get_local_id", 64, 3},
    {spv::BuiltInLocalInvocationIndex, "get_local_linear_id", 64},
    {spv::BuiltInNumWorkgroups, "get_num_groups", 64, 3},
    {spv::BuiltInWorkgroupId, "get_group_id", 64, 3},
    {spv::BuiltInSubgroupSize, "get_sub_group_size", 32},
    {spv::BuiltInSubgroupMaxSize, "get_max_sub_group_size", 32},
    {spv::BuiltInNumSubgroups, "get_num_sub_groups", 32},
    {spv::BuiltInNumEnqueuedSubgroups, "get_enqueued_num_sub_groups", 32},
    {spv::BuiltInSubgroupId, "get_sub_group_id", 32},
    {spv::BuiltInSubgroupLocalInvocationId, "get_sub_group_local_id", 32},
    {spv::BuiltInSubgroupEqMask, "get_sub_group_eq_mask", 32, 4},
    {spv::BuiltInSubgroupGeMask, "get_sub_group_ge_mask", 32, 4},
    {spv::BuiltInSubgroupGtMask, "get_sub_group_gt_mask", 32, 4},
    {spv::BuiltInSubgroupLeMask, "get_sub_group_le_mask", 32, 4},
    {spv::BuiltInSubgroupLtMask, "get_sub_group_lt_mask", 32, 4},
};

const Query& queryFor(const Reader& reader, Id variable) {
  const std::optional<uint64_t> which = reader.annotations.number(variable, spv::DecorationBuiltIn);
  const auto* query = llvm::find_if(kQueries, [&](const Query& each) { return which == each.variable; });
  if (query == std::end(kQueries)) {
    reader.binary.lack(*reader.annotations.find(variable, spv::DecorationBuiltIn),
                       "this built-in variable is not supported");
  }
  return *query;
}

void declareBuiltIn(Reader& reader, const Type& type) {
  const Id id = reader.instruction().result;
  const unsigned width = queryFor(reader, id).width;
  reader.require(isOf(type.value, kIntegers) && widthOf(type.value) == width,
                 "this built-in variable must be " + llvm::Twine(width) + " integers");
  reader.builtInVariables[id] = &reader.resultType();
}

void defineGlobal(Reader& reader, const Type& type) {
  const Instruction& instruction = reader.instruction();
  const unsigned space = reader.resultType().value->getPointerAddressSpace();
  const bool isConstant = space == kConstant || reader.annotations.has(instruction.result, spv::DecorationConstant);
  reader.require(space != kGeneric && (space != kPrivate || isConstant),
                 "a variable of this storage class cannot be outside a function");
  const Instruction* linkage = reader.annotations.find(instruction.result, spv::DecorationLinkageAttributes);
  const bool isImport = linkage && (*linkage)[3] == spv::LinkageTypeImport;
  Value* initializer = instruction.size() > 1 ? reader.toStored(reader.object(1, type)) : nullptr;
  const bool isSetByKernels = space == kLocal && initializer && !llvm::isa<llvm::UndefValue>(initializer);
  if (space == kLocal) {
    reader.require(!isImport, "local memory cannot be imported");
    initializer = llvm::UndefValue::get(type.stored);
  } else if (!initializer && !isImport) {
    initializer = llvm::Constant::getNullValue(type.stored);
  }
  auto* variable = new llvm::GlobalVariable(
      reader.module, type.stored, isConstant && space != kLocal, llvm::GlobalValue::InternalLinkage,
      llvm::cast_or_null<llvm::Constant>(initializer), "", nullptr, llvm::GlobalValue::NotThreadLocal, space);
  variable->setAlignment(reader.alignmentOf(instruction.result, type));
  settleLinkage(reader, *variable, initializer != nullptr);
  for (const spv::Decoration decoration : kHostAccessDecorations) {
    if (const Instruction* access = reader.annotations.find(instruction.result, decoration)) {
      variable->addAttribute(kHostName, access->text(3));
      variable->setConstant(false);  // Only to kernels may it be constant.
    }
  }
  reader.define(variable);
  if (isSetByKernels) {
    reader.initializedLocals.emplace_back(variable, reader.object(1));
  }
}

void defineLocal(Reader& reader, const Type& type) {
  llvm::AllocaInst* variable = reader.temporary(type);
  variable->setAlignment(reader.alignmentOf(reader.instruction().result, type));
  reader.define(variable);
  if (reader.instruction().size() > 1) {
    reader.store(reader.object(1, type), variable, variable->getAlign());
  }
}

}  // namespace

bool readVariable(Reader& reader) {
  if (reader.instruction().opcode != spv::OpVariable) {
    return false;
  }
  const Type& type = reader.sized(reader.pointee(reader.resultType()));
  if (reader.isInFunction) {
    defineLocal(reader, type);
  } else if (reader.annotations.has(reader.instruction().result, spv::DecorationBuiltIn)) {
    declareBuiltIn(reader, type);
  } else {
    defineGlobal(reader, type);
  }
  return true;
}

Value* loadBuiltInVariable(Reader& reader, Id variable) {
  Builder& builder = reader.builder;
  const Query& query = queryFor(reader, variable);
  llvm::Type* type = reader.pointee(*reader.builtInVariables.lookup(variable)).value;
  const auto ask = [&](unsigned width, ArrayRef<Actual> arguments) {
    llvm::CallInst* call =
        callBuiltin(reader, query.function, withWidth(builder.getIntNTy(query.bits), width), arguments);
    call->setDoesNotAccessMemory();
    call->addFnAttr(llvm::Attribute::WillReturn);
    return builder.CreateZExtOrTrunc(call, withWidth(type->getScalarType(), width));
  };
  if (query.width != 3) {
    return ask(query.width, {});
  }
  Value* vector = llvm::PoisonValue::get(type);
  for (unsigned axis = 0; axis < 3; ++axis) {
    vector = builder.CreateInsertElement(vector, ask(1, asUnsigned(builder.getInt32(axis))), axis);
  }
  return vector;
}

}  // namespace weft::compiler::spirv
