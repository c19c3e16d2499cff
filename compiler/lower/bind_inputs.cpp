#include "compiler/lower/bind_inputs.h"

#include <llvm/IR/ConstantRange.h>

#include "compiler/ir/primitives.h"
#include "compiler/lower/bind_subroutines.h"
#include "compiler/lower/inline_calls.h"

namespace weft::compiler {

using namespace llvm;

namespace {

struct InputDeclaration {
  std::string name;
  Type* type;
};

SmallVector<InputDeclaration> declareInputs(const Kernel& kernel) {
  Builder types(kernel.module.getContext());
  // Narrow ids spare the code that reads them into an `int` a truncation that hides their range.
  Type* id = kernel.facts().hasSmallIds ? types.getInt32Ty() : types.getInt64Ty();
  SmallVector<InputDeclaration> inputs(indexOf(Input::Parameters));
  auto declare = [&](Input input, const char* name, Type* type) { inputs[indexOf(input)] = {name, type}; };
  auto declareAxes = [&](Input input, const std::string& name, Type* type) {
    for (unsigned axis = 0; axis < 3; ++axis) {
      inputs[indexOf(input, axis)] = {name + "." + "xyz"[axis], type};
    }
  };
  declareAxes(Input::Position, "position", types.getInt32Ty());
  declareAxes(Input::GlobalId, "globalId", id);
  declare(Input::Item, "item", types.getInt64Ty());
  declare(Input::Slot, "slot", types.getInt64Ty());
  declareAxes(Input::GroupId, "groupId", id);
  declareAxes(Input::TileSize, "tileSize", types.getInt32Ty());
  declareAxes(Input::LocalSize, "localSize", types.getInt32Ty());
  declareAxes(Input::GlobalSize, "globalSize", id);
  declareAxes(Input::GlobalOffset, "globalOffset", id);
  declareAxes(Input::GroupCount, "groupCount", id);
  declare(Input::Dimensions, "dimensions", types.getInt32Ty());
  declare(Input::LocalArena, "localArena", types.getPtrTy(kLocal));
  declare(Input::LocalScratchOffset, "localScratchOffset", types.getInt64Ty());
  declare(Input::LocalArenaBytes, "localArenaBytes", types.getInt64Ty());
  declare(Input::ContextArena, "contextArena", types.getPtrTy());
  declare(Input::ItemCount, "itemCount", types.getInt64Ty());
  declare(Input::SlotArena, "slotArena", types.getPtrTy());
  declare(Input::SlotCount, "slotCount", types.getInt64Ty());
  declare(Input::Host, "host", types.getPtrTy());
  declare(Input::PrivateBegin, "privateBegin", types.getInt64Ty());
  declare(Input::PrivateEnd, "privateEnd", types.getInt64Ty());
  declare(Input::Checks, "checks", types.getPtrTy());
  declare(Input::OwnTotals, "ownTotals", types.getInt32Ty());
  return inputs;
}

void describeInputs(const Kernel& kernel) {
  LLVMContext& context = kernel.module.getContext();
  auto limit = [&](Input input, unsigned axis, uint64_t lowest, uint64_t highest) {
    llvm::Argument* argument = kernel.input(input, axis);
    const unsigned bits = argument->getType()->getIntegerBitWidth();
    const ConstantRange range(APInt(bits, lowest), APInt(bits, highest + 1));
    argument->addAttr(Attribute::get(context, Attribute::Range, range));
  };
  for (unsigned axis = 0; axis < 3; ++axis) {
    limit(Input::Position, axis, 0, kernel.largestTileSize(axis) - 1);
    limit(Input::TileSize, axis, 1, kernel.largestTileSize(axis));
    limit(Input::LocalSize, axis, 1, kMaxGroupSize);
    if (kernel.facts().hasSmallIds) {
      const bool endsAtSize = kernel.facts().globalSize && kernel.facts().hasZeroOffset;
      limit(Input::GlobalId, axis, 0, endsAtSize ? (*kernel.facts().globalSize)[axis] - 1 : INT32_MAX);
      for (const Input input : {Input::GroupId, Input::GlobalSize, Input::GlobalOffset, Input::GroupCount}) {
        limit(input, axis, 0, INT32_MAX);
      }
    }
  }
  tag(*kernel.input(Input::LocalArena), kBounded, 32);
}

class QueryAnswerer {
 public:
  QueryAnswerer(const Kernel& kernel, CallInst* query) : kernel_(kernel), query_(query), builder_(query) {}

  Value* answer(Primitive primitive) {
    Value* value = compute(primitive);
    if (!value || !value->getType()->isIntegerTy()) {
      return value;
    }
    const bool isNonNegative = value->getType()->isIntegerTy(32);
    return builder_.CreateZExt(value, query_->getType(), "", isNonNegative);
  }

 private:
  Value* compute(Primitive primitive) {
    const bool merges = kernel_.mergesGroups();
    switch (primitive) {
      case Primitive::GlobalId:
        return along(Input::GlobalId);
      case Primitive::LocalId:
        return merges ? builder_.CreateURem(idFromZero(), wideLocalSize()) : along(Input::Position);
      case Primitive::GroupId:
        return merges ? builder_.CreateUDiv(idFromZero(), wideLocalSize()) : along(Input::GroupId);
      case Primitive::LocalSize:
        return along(merges ? Input::LocalSize : Input::TileSize);
      case Primitive::EnqueuedLocalSize:
        return along(Input::LocalSize);
      case Primitive::GlobalSize:
        return along(Input::GlobalSize);
      case Primitive::GlobalOffset:
        return along(Input::GlobalOffset);
      case Primitive::GroupCount:
        return along(Input::GroupCount);
      case Primitive::Dimensions:
        return input(Input::Dimensions);
      case Primitive::MaxSubGroupSize:
        return builder_.getInt32(kernel_.signature.subGroupSize);
      case Primitive::GroupScratch:
        return builder_.CreatePtrAdd(input(Input::LocalArena), input(Input::LocalScratchOffset));
      case Primitive::Host:
        return input(Input::Host);
      case Primitive::IsLocal:
        return isInSpace(kLocal, builder_.CreatePtrToInt(input(Input::LocalArena), builder_.getInt64Ty()),
                         input(Input::LocalArenaBytes));
      case Primitive::IsPrivate:
        return isInSpace(kPrivate, input(Input::PrivateBegin),
                         builder_.CreateSub(input(Input::PrivateEnd), input(Input::PrivateBegin)));
      default:
        return nullptr;
    }
  }

  Value* input(Input which, unsigned axis = 0) const { return inputOf(*query_->getFunction(), which, axis); }

  Value* along(Input which) const { return input(which, cast<ConstantInt>(query_->getArgOperand(0))->getZExtValue()); }

  Value* idFromZero() { return builder_.CreateSub(along(Input::GlobalId), along(Input::GlobalOffset)); }

  Value* wideLocalSize() { return builder_.CreateZExt(along(Input::LocalSize), along(Input::GlobalId)->getType()); }

  /// The range is this thread's alone, so a pointer from another thread is recognised only by the type that it had.
  Value* isInSpace(AddressSpace space, Value* begin, Value* bytes) {
    Value* address = query_->getArgOperand(0);
    if (auto* integer = dyn_cast<PtrToIntOperator>(address)) {
      if (auto* madeGeneric = dyn_cast<AddrSpaceCastOperator>(integer->getPointerOperand())) {
        return builder_.getInt1(madeGeneric->getSrcAddressSpace() == space);
      }
    }
    // A pointer may be one past the end of the last object.
    return builder_.CreateICmpULE(builder_.CreateSub(address, begin), bytes);
  }

  const Kernel& kernel_;
  CallInst* query_;
  Builder builder_;
};

void answerQueries(const Kernel& kernel, Function& function) {
  for (CallInst* call : collect<CallInst>(function)) {
    const std::optional<Primitive> primitive = primitiveOf(call);
    if (Value* answer = primitive ? QueryAnswerer(kernel, call).answer(*primitive) : nullptr) {
      replaceAndErase(call, answer);
    }
  }
}

}  // namespace

void declareBody(Kernel& kernel) {
  Function* original = kernel.body;
  SmallVector<InputDeclaration> inputs = declareInputs(kernel);
  for (const auto& [parameter, argument] : zip_equal(original->args(), kernel.signature.arguments)) {
    inputs.push_back({argument.name, parameter.getType()});
  }
  kernel.body = kernel.newFunction("weft.body", map_to_vector(inputs, [](const auto& input) { return input.type; }));
  for (const auto& [argument, input] : zip_equal(kernel.body->args(), inputs)) {
    argument.setName(input.name);
    argument.addAttr(Attribute::NoUndef);
  }
  describeInputs(kernel);

  for (const llvm::Argument& parameter : original->args()) {
    llvm::Argument* argument = kernel.input(Input::Parameters, parameter.getArgNo());
    if (!parameter.getType()->isPointerTy()) {
      continue;
    }
    if (parameter.hasByValAttr()) {
      // So that the work-item's own copy is dropped if it is only read.
      argument->addAttr(Attribute::NoAlias);
      argument->addAttr(Attribute::ReadOnly);
      const Align alignment = std::min(parameter.getParamAlign().valueOrOne(), Align(kMaxAlignment));
      argument->addAttr(Attribute::getWithAlignment(kernel.module.getContext(), alignment));
    }
    const LaunchFacts& facts = kernel.facts();
    if (facts.hasSmallBuffers || parameter.hasByValAttr() || parameter.getType()->getPointerAddressSpace() == kLocal) {
      tag(*argument, kBounded, 32);
    } else if (const unsigned bits = facts.arguments.empty() ? 0 : facts.arguments[parameter.getArgNo()].addressBits) {
      tag(*argument, kBounded, bits);
    }
  }
}

void bindInputs(Kernel& kernel) {
  Function* original = kernel.body;
  declareBody(kernel);
  Builder builder(BasicBlock::Create(kernel.module.getContext(), "entry", kernel.body));
  const SmallVector<Value*> parameters(drop_begin(make_pointer_range(kernel.body->args()), indexOf(Input::Parameters)));
  CallInst* call = builder.CreateCall(original, parameters);
  builder.CreateRetVoid();
  inlineCall(*call);
  original->eraseFromParent();
  bindSubroutines(kernel);
  for (Function* function : kernel.functions()) {
    answerQueries(kernel, *function);
  }
}

Value* emitLinearPosition(Builder& builder, const Kernel& kernel) {
  Value* position = kernel.input(Input::Position, 2);
  for (const unsigned axis : {1, 0}) {
    position = builder.CreateAdd(builder.CreateMul(position, kernel.input(Input::TileSize, axis)),
                                 kernel.input(Input::Position, axis));
  }
  return position;
}

}  // namespace weft::compiler
