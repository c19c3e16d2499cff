#include "compiler/vectorize/widen_masks.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool isMask(const Value* value) { return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1); }

class MaskWidener {
 public:
  explicit MaskWidener(const Target& target) : target_(target) {}

  void widen(Function& function) {
    SmallVector<Instruction*> masks = collect<Instruction>(function);
    erase_if(masks, [](const Instruction* each) { return !isMask(each); });
    SmallVector<PHINode*> phis;
    for (Instruction* mask : masks) {
      if (auto* phi = dyn_cast<PHINode>(mask)) {
        wide_[phi] = Builder(phi).CreatePHI(wideType(phi), phi->getNumIncomingValues());
        phis.push_back(phi);
      }
    }
    for (PHINode* phi : phis) {
      for (const auto& [incoming, block] : zip(phi->incoming_values(), phi->blocks())) {
        cast<PHINode>(wide_.at(phi))->addIncoming(wideFormOf(incoming), block);
      }
    }
    for (Instruction* mask : masks) {
      narrowAtDistantUses(mask);
    }
    for (PHINode* phi : phis) {
      replaceAndErase(phi, PoisonValue::get(phi->getType()));
    }
  }

 private:
  Type* wideType(const Value* mask) const {
    const unsigned lanes = cast<FixedVectorType>(mask->getType())->getNumElements();
    return mask->getType()->getWithNewBitWidth(std::clamp<unsigned>(bit_floor(target_.vectorBits / lanes), 8, 64));
  }

  Value* wideFormOf(Value* mask) {
    Value*& wide = wide_[mask];
    if (!wide) {
      Builder builder(mask->getContext());
      if (auto* instruction = dyn_cast<Instruction>(mask)) {
        builder.SetInsertPoint(instruction->getNextNode());
      }
      wide = builder.CreateSExt(mask, wideType(mask));
    }
    return wide;
  }

  void narrowAtDistantUses(Instruction* mask) {
    for (Use* use : to_vector(make_pointer_range(mask->uses()))) {
      auto* user = cast<Instruction>(use->getUser());
      if (!isa<PHINode>(user) && (isa<PHINode>(mask) || user->getParent() != mask->getParent())) {
        Value* wide = wideFormOf(mask);
        use->set(Builder(user).CreateIsNeg(wide));
      }
    }
  }

  const Target& target_;
  DenseMap<Value*, Value*> wide_;
};

}  // namespace

void widenMasks(Function& function, const Target& target) {
  if (!target.hasMaskRegisters) {
    MaskWidener(target).widen(function);
  }
}

}  // namespace weft::compiler
