#include "compiler/peephole/widen_masks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool isMask(const Value* value) { return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1); }

/// Whether `instruction` makes a mask of other masks, and can do so at any width.
bool isLogic(const Value* value) {
  const auto* instruction = dyn_cast<Instruction>(value);
  return instruction && isMask(value) &&
         (instruction->isBitwiseLogicOp() || isa<PHINode, SelectInst, FreezeInst, InsertElementInst>(value) ||
          (isa<ShuffleVectorInst>(value) && !cast<ShuffleVectorInst>(value)->changesLength()));
}

/// A wide mask has each lane's bit as the lane's sign.
class MaskWidener {
 public:
  explicit MaskWidener(const Target& target) : target_(target) {}

  void widen(Function& function) {
    SmallVector<Instruction*> masks;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
      append_range(masks, make_filter_range(make_pointer_range(*block), isMask));
    }
    const auto logic = filter_to_vector(masks, isLogic);
    for (Instruction* mask : logic) {
      Value* wide = widenLogic(*mask);
      wide_[mask] = wide;
    }
    for (Instruction* mask : make_filter_range(logic, IsaPred<PHINode>)) {
      auto* phi = cast<PHINode>(mask);
      for (const auto& [incoming, block] : zip(phi->incoming_values(), phi->blocks())) {
        Value* wide = wideFormOf(incoming);
        cast<PHINode>(wide_.at(phi))->addIncoming(wide, block);
      }
    }
    for (Instruction* mask : masks) {
      narrowAtUses(mask);
    }
    for (Instruction* mask : logic) {
      replaceAndErase(mask, PoisonValue::get(mask->getType()));
    }
  }

 private:
  Type* wideType(const Value* mask) const {
    const unsigned lanes = cast<FixedVectorType>(mask->getType())->getNumElements();
    return mask->getType()->getWithNewBitWidth(std::clamp<unsigned>(bit_floor(target_.vectorBits / lanes), 8, 64));
  }

  Value* widenLogic(Instruction& mask) {
    Builder builder(&mask);
    Type* type = wideType(&mask);
    auto operand = [&](unsigned index) { return wideFormOf(mask.getOperand(index)); };
    if (const auto* phi = dyn_cast<PHINode>(&mask)) {
      return builder.CreatePHI(type, phi->getNumIncomingValues());
    }
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&mask)) {
      return builder.CreateShuffleVector(operand(0), operand(1), shuffle->getShuffleMask());
    }
    if (isa<InsertElementInst>(mask)) {
      return builder.CreateInsertElement(operand(0), builder.CreateSExt(mask.getOperand(1), type->getScalarType()),
                                         mask.getOperand(2));
    }
    if (isa<FreezeInst>(mask)) {
      return builder.CreateFreeze(operand(0));
    }
    if (!isa<SelectInst>(mask)) {
      return builder.CreateBinOp(cast<BinaryOperator>(mask).getOpcode(), operand(0), operand(1));
    }
    if (!isMask(mask.getOperand(0))) {
      return builder.CreateSelect(mask.getOperand(0), operand(1), operand(2));
    }
    return builder.CreateOr(builder.CreateAnd(operand(0), operand(1)),
                            builder.CreateAnd(builder.CreateNot(operand(0)), operand(2)));
  }

  Value* wideFormOf(Value* mask) {
    Value*& wide = wide_[mask];
    if (wide) {
      return wide;
    }
    Builder builder(mask->getContext());
    if (isa<Constant>(mask)) {
      return wide =
                 isa<PoisonValue>(mask) ? PoisonValue::get(wideType(mask)) : builder.CreateSExt(mask, wideType(mask));
    }
    if (auto* parameter = dyn_cast<llvm::Argument>(mask)) {
      builder.SetInsertPointPastAllocas(parameter->getParent());
    } else {
      builder.SetInsertPoint(cast<Instruction>(mask)->getNextNode());
    }
    return wide = hideOrigin(builder, builder.CreateSExt(mask, wideType(mask)));
  }

  /// An arithmetic fence costs no instruction, and keeps the code generator from narrowing the logic again.
  static Value* hideOrigin(Builder& builder, Value* wide) {
    const unsigned bits = wide->getType()->getPrimitiveSizeInBits();
    if (!isPowerOf2_32(bits) || bits < 128) {
      return wide;
    }
    Type* floats = FixedVectorType::get(builder.getFloatTy(), bits / 32);
    return builder.CreateBitCast(builder.CreateArithmeticFence(builder.CreateBitCast(wide, floats), floats),
                                 wide->getType());
  }

  /// A comparison is left as it is for the uses in its own block.
  void narrowAtUses(Instruction* mask) {
    for (Use* use : to_vector(make_pointer_range(mask->uses()))) {
      auto* user = cast<Instruction>(use->getUser());
      if (!isLogic(user) && (isLogic(mask) || user->getParent() != mask->getParent())) {
        Value* wide = wideFormOf(mask);
        use->set(Builder(user).CreateIsNeg(wide));
      }
    }
  }

  const Target& target_;
  DenseMap<Value*, Value*> wide_;
};

}  // namespace

void widenMasks(const Kernel& kernel, Function& function) {
  EliminateUnreachableBlocks(function);
  MaskWidener(kernel.target).widen(function);
}

}  // namespace weft::compiler
