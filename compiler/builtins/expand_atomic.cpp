// The atomics of OpenCL C 1.x and of C11, and fences. A scope is ignored: on a CPU the widest costs no more.

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/builtins/builtin_call.h"
#include "compiler/ir/basics.h"

namespace weft::compiler {
namespace {

using namespace llvm;

using Operation = AtomicRMWInst::BinOp;

/// The ordering that the argument at `index` asks for; the strongest if there is none, or it is not a literal.
AtomicOrdering orderingAt(const BuiltinCall& call, unsigned index) {
  const auto* literal = index < call.instruction.arg_size() ? dyn_cast<ConstantInt>(call.argument(index)) : nullptr;
  switch (literal ? AtomicOrderingCABI(literal->getZExtValue()) : AtomicOrderingCABI::seq_cst) {
    case AtomicOrderingCABI::relaxed:
      return AtomicOrdering::Monotonic;
    case AtomicOrderingCABI::acquire:
      return AtomicOrdering::Acquire;
    case AtomicOrderingCABI::release:
      return AtomicOrdering::Release;
    case AtomicOrderingCABI::acq_rel:
      return AtomicOrdering::AcquireRelease;
    default:
      return AtomicOrdering::SequentiallyConsistent;
  }
}

/// For an access that only reads or only writes, and so has a use for only `half` of acquire-release.
AtomicOrdering oneSided(AtomicOrdering ordering, AtomicOrdering half) {
  return ordering == AtomicOrdering::Monotonic || ordering == AtomicOrdering::SequentiallyConsistent ? ordering : half;
}

Operation operationNamed(StringRef name, const Prototype::Parameter& object) {
  const bool isFloat = is_contained({"half", "float", "double"}, object.element);
  const auto byType = [&](Operation forFloat, Operation forUnsigned, Operation forSigned) {
    return isFloat ? forFloat : object.isUnsigned() ? forUnsigned : forSigned;
  };
  return StringSwitch<Operation>(name)
      .Cases({"add", "inc"}, isFloat ? Operation::FAdd : Operation::Add)
      .Cases({"sub", "dec"}, isFloat ? Operation::FSub : Operation::Sub)
      .Case("min", byType(Operation::FMin, Operation::UMin, Operation::Min))
      .Case("max", byType(Operation::FMax, Operation::UMax, Operation::Max))
      .Case("and", Operation::And)
      .Case("or", Operation::Or)
      .Case("xor", Operation::Xor)
      .Cases({"xchg", "exchange"}, Operation::Xchg)
      .Default(Operation::BAD_BINOP);
}

Value* update(const BuiltinCall& call, Operation operation, Value* operand, AtomicOrdering ordering) {
  if (operation == Operation::Xchg && operand->getType()->isFloatingPointTy()) {
    Value* bits =
        call.builder.CreateBitCast(operand, call.builder.getIntNTy(operand->getType()->getScalarSizeInBits()));
    return call.builder.CreateBitCast(update(call, operation, bits, ordering), operand->getType());
  }
  // LLVM turns the addition of a known NaN into an exchange for that NaN, which is right only for halves.
  if ((operation == Operation::FAdd || operation == Operation::FSub) && !operand->getType()->isHalfTy()) {
    operand = call.computed(operand);
  }
  return call.builder.CreateAtomicRMW(operation, call.pointer(0), operand, {}, ordering);
}

Value* store(const BuiltinCall& call, Value* value, AtomicOrdering ordering) {
  StoreInst* instruction = call.builder.CreateStore(value, call.pointer(0));
  instruction->setAtomic(oneSided(ordering, AtomicOrdering::Release));
  return instruction;
}

Value* load(const BuiltinCall& call) {
  LoadInst* instruction = call.builder.CreateLoad(call.resultType(), call.pointer(0));
  instruction->setAtomic(oneSided(orderingAt(call, 1), AtomicOrdering::Acquire));
  return instruction;
}

Value* compareExchange(const BuiltinCall& call) {
  IRBuilder<>& builder = call.builder;
  Type* bits = builder.getIntNTy(call.argument(2)->getType()->getScalarSizeInBits());
  Value* outcome = builder.CreateAtomicCmpXchg(call.pointer(0), builder.CreateLoad(bits, call.pointer(1)),
                                               builder.CreateBitCast(call.argument(2), bits), {}, orderingAt(call, 3),
                                               oneSided(orderingAt(call, 4), AtomicOrdering::Acquire));
  Value* succeeded = builder.CreateExtractValue(outcome, 1);
  // Success may hand the place of the expected value to another work-item, so only failure may write there.
  if (call.pointer(1)->getType()->getPointerAddressSpace() != kPrivate) {
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateNot(succeeded), &call.instruction, false));
  }
  builder.CreateStore(builder.CreateExtractValue(outcome, 0), call.pointer(1));
  return succeeded;
}

Value* legacyCompareExchange(const BuiltinCall& call) {
  Value* outcome = call.builder.CreateAtomicCmpXchg(call.pointer(0), call.argument(1), call.argument(2), {},
                                                    AtomicOrdering::AcquireRelease, AtomicOrdering::Acquire);
  return call.builder.CreateExtractValue(outcome, 0);
}

Value* fence(const BuiltinCall& call, AtomicOrdering ordering) {
  return ordering == AtomicOrdering::Monotonic ? nullptr : call.builder.CreateFence(ordering);
}

/// These promise no ordering, but programs build locks from the exchanges, so those acquire and release.
Expansion findLegacy(StringRef name, const Prototype& prototype) {
  if (name == "cmpxchg" && prototype.parameters.size() == 3) {
    return legacyCompareExchange;
  }
  const Operation operation = operationNamed(name, prototype.parameters[0]);
  const bool isStep = name == "inc" || name == "dec";
  if (operation == Operation::BAD_BINOP || prototype.parameters.size() != (isStep ? 1 : 2)) {
    return {};
  }
  const auto ordering = operation == Operation::Xchg ? AtomicOrdering::AcquireRelease : AtomicOrdering::Monotonic;
  return [=](const BuiltinCall& call) {
    return update(call, operation, isStep ? ConstantInt::get(call.resultType(), 1) : call.argument(1), ordering);
  };
}

Expansion findC11(StringRef name, const Prototype& prototype) {
  const size_t count = prototype.parameters.size();
  name.consume_back("_explicit");
  if (name == "load") {
    return load;
  }
  if (name == "store" && count >= 2) {
    return [](const BuiltinCall& call) { return store(call, call.argument(1), orderingAt(call, 2)); };
  }
  if (name == "init" && count == 2) {
    return [](const BuiltinCall& call) { return call.builder.CreateStore(call.argument(1), call.pointer(0)); };
  }
  if ((name == "compare_exchange_strong" || name == "compare_exchange_weak") && count >= 3) {
    return compareExchange;
  }
  if (name == "flag_clear") {
    return [](const BuiltinCall& call) { return store(call, call.builder.getInt32(0), orderingAt(call, 1)); };
  }
  if (name == "flag_test_and_set") {
    return [](const BuiltinCall& call) {
      return call.builder.CreateIsNotNull(update(call, Operation::Xchg, call.builder.getInt32(1), orderingAt(call, 1)));
    };
  }
  if ((name != "exchange" && !name.consume_front("fetch_")) || count < 2) {
    return {};
  }
  const Operation operation = operationNamed(name, prototype.parameters[0]);
  if (operation == Operation::BAD_BINOP) {
    return {};
  }
  return [=](const BuiltinCall& call) { return update(call, operation, call.argument(1), orderingAt(call, 2)); };
}

}  // namespace

Expansion findAtomic(const Prototype& prototype) {
  StringRef name = prototype.name;
  if (prototype.parameters.empty()) {
    return {};
  }
  if (name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence") {
    return [](const BuiltinCall& call) { return fence(call, AtomicOrdering::AcquireRelease); };
  }
  if (name == "atomic_work_item_fence") {
    return [](const BuiltinCall& call) { return fence(call, orderingAt(call, 1)); };
  }
  if (!prototype.parameters[0].isPointer || (!name.consume_front("atomic_") && !name.consume_front("atom_"))) {
    return {};
  }
  const Expansion c11 = findC11(name, prototype);
  return c11 ? c11 : findLegacy(name, prototype);
}

}  // namespace weft::compiler
