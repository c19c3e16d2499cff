// Atomics and memory barriers. Each starts with a pointer, a scope and semantics. The scope is ignored, as in source.

#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/tables.h"

namespace weft::compiler::spirv {
namespace {

using Order = llvm::AtomicOrderingCABI;

struct Update {
  spv::Op opcode;
  const char* builtin;
  unsigned scalars;
  bool isUnsigned = false;
};

constexpr Update kUpdates[] = {
    {spv::OpAtomicExchange, "exchange", kNumbers},     {spv::OpAtomicIIncrement, "fetch_add", kIntegers},
    {spv::OpAtomicIDecrement, "fetch_sub", kIntegers}, {spv::OpAtomicIAdd, "fetch_add", kIntegers},
    {spv::OpAtomicISub, "fetch_sub", kIntegers},       {spv::OpAtomicSMin, "fetch_min", kIntegers},
    {spv::OpAtomicSMax, "fetch_max", kIntegers},       {spv::OpAtomicUMin, "fetch_min", kIntegers, true},
    {spv::OpAtomicUMax, "fetch_max", kIntegers, true}, {spv::OpAtomicAnd, "fetch_and", kIntegers},
    {spv::OpAtomicOr, "fetch_or", kIntegers},          {spv::OpAtomicXor, "fetch_xor", kIntegers},
    {spv::OpAtomicFAddEXT, "fetch_add", kFloats},      {spv::OpAtomicFMinEXT, "fetch_min", kFloats},
    {spv::OpAtomicFMaxEXT, "fetch_max", kFloats},
};

/// The strongest, if the semantics are not a constant.
Order orderAt(const Reader& reader, size_t index) {
  const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(reader.scalarInteger(index));
  const auto has = [&](uint64_t mask) { return (literal->getZExtValue() & mask) != 0; };
  if (!literal || has(spv::MemorySemanticsSequentiallyConsistentMask)) {
    return Order::seq_cst;
  }
  const bool acquires = has(spv::MemorySemanticsAcquireMask | spv::MemorySemanticsAcquireReleaseMask);
  const bool releases = has(spv::MemorySemanticsReleaseMask | spv::MemorySemanticsAcquireReleaseMask);
  return acquires ? (releases ? Order::acq_rel : Order::acquire) : (releases ? Order::release : Order::relaxed);
}

/// Programs build locks from OpenCL C 1.2's exchanges, which arrive with no ordering at all.
Order fitForLocks(Order order) { return order == Order::seq_cst ? order : Order::acq_rel; }

Actual actualFor(Reader& reader, Order order) {
  return Actual::named(reader.builder.getInt32(unsigned(order)), "memory_order");
}

Actual objectOf(const Reader& reader, llvm::Type* type, bool isUnsigned = false) {
  const unsigned bits = type->getScalarSizeInBits();
  reader.require(!type->isVectorTy() && (bits >= 32 || type->isHalfTy()), "there are no atomics of this type");
  Actual object = Actual::pointer(reader.pointer(0).value, type);
  object.isUnsigned = isUnsigned;
  return object;
}

Value* update(Reader& reader, const Update& row) {
  llvm::Type* type = reader.resultType(row.scalars);
  const bool isStep = reader.instruction().size() == 3;
  Value* operand = isStep ? llvm::ConstantInt::get(type, 1) : reader.value(3, type);
  const Order order = row.opcode == spv::OpAtomicExchange ? fitForLocks(orderAt(reader, 2)) : orderAt(reader, 2);
  return callBuiltin(reader, llvm::Twine("atomic_") + row.builtin + "_explicit", type,
                     {objectOf(reader, type, row.isUnsigned), {operand, row.isUnsigned}, actualFor(reader, order)});
}

Value* compareExchange(Reader& reader) {
  Builder& builder = reader.builder;
  llvm::Type* type = reader.resultType(kNumbers);
  const Actual object = objectOf(reader, type);
  Value* seen = newVariable(builder, type);
  builder.CreateStore(reader.value(5, type), seen);
  callBuiltin(reader, "atomic_compare_exchange_strong_explicit", builder.getInt1Ty(),
              {object, Actual::pointer(seen, type), reader.value(4, type),
               actualFor(reader, fitForLocks(orderAt(reader, 2))), actualFor(reader, fitForLocks(orderAt(reader, 3)))});
  return builder.CreateLoad(type, seen);
}

}  // namespace

bool readAtomic(Reader& reader) {
  Builder& builder = reader.builder;
  const spv::Op opcode = reader.instruction().opcode;
  if (const Update* row = findRow(kUpdates, opcode)) {
    reader.define(update(reader, *row));
    return true;
  }
  const auto call = [&](const char* name, llvm::Type* result, llvm::Type* object, SmallVector<Actual> arguments = {}) {
    arguments.insert(arguments.begin(), objectOf(reader, object));
    arguments.push_back(actualFor(reader, orderAt(reader, 2)));
    return callBuiltin(reader, name, result, arguments);
  };
  switch (opcode) {
    case spv::OpAtomicLoad:
      reader.define(call("atomic_load_explicit", reader.resultType(kNumbers), reader.resultType(kNumbers)));
      return true;
    case spv::OpAtomicStore: {
      Value* value = reader.value(3, kNumbers);
      call("atomic_store_explicit", builder.getVoidTy(), value->getType(), {value});
      return true;
    }
    case spv::OpAtomicCompareExchange:
    case spv::OpAtomicCompareExchangeWeak:
      reader.define(compareExchange(reader));
      return true;
    case spv::OpAtomicFlagTestAndSet:
      reader.define(call("atomic_flag_test_and_set_explicit", builder.getInt1Ty(), builder.getInt32Ty()));
      return true;
    case spv::OpAtomicFlagClear:
      call("atomic_flag_clear_explicit", builder.getVoidTy(), builder.getInt32Ty());
      return true;
    case spv::OpMemoryBarrier:
      callBuiltin(reader, "atomic_work_item_fence", builder.getVoidTy(),
                  {asUnsigned(builder.getInt32(0)), actualFor(reader, orderAt(reader, 1))});
      return true;
    default:
      return false;
  }
}

}  // namespace weft::compiler::spirv
