// Device-side enqueue.

#include "compiler/abi.h"
#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/tables.h"

namespace weft::compiler::spirv {
namespace {

constexpr size_t kNoBlock = SIZE_MAX;

/// The built-in takes the instruction's operands, up to the block's literal if there is a block.
struct Operation {
  spv::Op opcode;
  const char* builtin;
  size_t block = kNoBlock;
};

constexpr Operation kOperations[] = {
    {spv::OpGetDefaultQueue, "get_default_queue"},
    {spv::OpEnqueueKernel, "__enqueue_kernel_events_varargs", 6},
    {spv::OpEnqueueMarker, "enqueue_marker"},
    {spv::OpCreateUserEvent, "create_user_event"},
    {spv::OpSetUserEventStatus, "set_user_event_status"},
    {spv::OpRetainEvent, "retain_event"},
    {spv::OpReleaseEvent, "release_event"},
    {spv::OpIsValidEvent, "is_valid_event"},
    {spv::OpCaptureEventProfilingInfo, "capture_event_profiling_info"},
    {spv::OpGetKernelWorkGroupSize, "__get_kernel_work_group_size_impl", 0},
    {spv::OpGetKernelPreferredWorkGroupSizeMultiple, "__get_kernel_preferred_work_group_size_multiple_impl", 0},
    {spv::OpGetKernelNDrangeSubGroupCount, "__get_kernel_sub_group_count_for_ndrange_impl", 1},
    {spv::OpGetKernelNDrangeMaxSubGroupSize, "__get_kernel_max_sub_group_size_for_ndrange_impl", 1},
};

Actual addressOf(Reader& reader, Value* pointer) { return Actual::pointer(pointer, reader.builder.getVoidTy()); }

/// A number, a handle, a pointer, or the address of a range.
Actual operandAt(Reader& reader, size_t index) {
  const Object operand = reader.object(index);
  return operand.type->isAggregate() || operand.type->value->isPointerTy()
             ? addressOf(reader, reader.addressOf(operand))
             : reader.scalarInteger(index);
}

/// The number and the address of the local sizes, and the size of the literal.
SmallVector<Actual> restOfEnqueue(Reader& reader) {
  constexpr size_t kLiteralSize = 8;
  constexpr size_t kFirstLocalSize = 10;
  Builder& builder = reader.builder;
  llvm::Type* word = builder.getInt64Ty();
  const size_t count = reader.instruction().size() - kFirstLocalSize;
  Value* sizes = newVariable(builder, llvm::ArrayType::get(word, count + 1));
  for (const size_t index : llvm::seq(count)) {
    // Compilers give the address of each size, where the specification asks for the size.
    const Object given = reader.object(kFirstLocalSize + index);
    Value* size = given.type->is(spv::OpTypePointer) ? builder.CreateLoad(word, given.value)
                                                     : reader.integer(kFirstLocalSize + index, 64);
    builder.CreateStore(size, builder.CreateConstGEP1_64(word, sizes, index));
  }
  return {builder.getInt64(count), addressOf(reader, sizes), reader.scalarInteger(kLiteralSize)};
}

Value* buildRange(Reader& reader) {
  Builder& builder = reader.builder;
  const Type& type = reader.resultType();
  reader.require(type.is(spv::OpTypeStruct) && reader.sizeOf(type) == sizeof(NdRange),
                 "the result must be an ndrange_t");
  const Type& given = *reader.object(0).type;
  const uint64_t dimensions = given.is(spv::OpTypeArray) ? given.partCount() : 1;
  reader.require(dimensions - 1 < 3 && reader.sizeOf(given) == dimensions * sizeof(uint64_t),
                 "there must be one to three sizes");
  Value* range = reader.temporary(type);
  builder.CreateMemSet(range, builder.getInt8(0), sizeof(NdRange), {});
  builder.CreateStore(builder.getInt32(dimensions), range);
  for (const auto [index, offset] : llvm::enumerate(
           std::array{offsetof(NdRange, globalSize), offsetof(NdRange, localSize), offsetof(NdRange, offset)})) {
    reader.store(reader.object(index, given), builder.CreatePtrAdd(range, builder.getInt64(offset)));
  }
  return range;
}

}  // namespace

Id blockOf(const Instruction& instruction) {
  const Operation* row = findRow(kOperations, instruction.opcode);
  return row ? instruction[row->block] : 0;
}

bool readEnqueue(Reader& reader) {
  const Instruction& instruction = reader.instruction();
  if (instruction.opcode == spv::OpBuildNDRange) {
    reader.define(buildRange(reader));
    return true;
  }
  const Operation* row = findRow(kOperations, instruction.opcode);
  if (!row) {
    return false;
  }
  SmallVector<Actual> arguments;
  for (const size_t index : llvm::seq(row->block == kNoBlock ? instruction.size() : row->block + 2)) {
    arguments.push_back(index == row->block ? addressOf(reader, reader.function(instruction[index]).function)
                                            : operandAt(reader, index));
  }
  if (instruction.opcode == spv::OpEnqueueKernel) {
    arguments.append(restOfEnqueue(reader));
  }
  if (instruction.result == 0) {
    callBuiltin(reader, row->builtin, reader.builder.getVoidTy(), arguments);
    return true;
  }
  llvm::Type* type = reader.sized(reader.resultType()).value;
  reader.require(type->isIntOrPtrTy(), "the result must be a number, a Boolean or a handle");
  reader.define(callBuiltin(reader, row->builtin, type, arguments));
  return true;
}

}  // namespace weft::compiler::spirv
