#include "compiler/regions/share_inductions.h"

#include "compiler/analysis/induction.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

void share(const Induction& induction, const Loop& loop) {
  Builder builder(induction.phi);
  PHINode* distance =
      builder.CreatePHI(induction.isPointer() ? builder.getInt64Ty() : induction.phi->getType(), 2, "distance");

  builder.SetInsertPoint(induction.next);
  Value* nextDistance = builder.CreateAdd(distance, induction.emitStep(builder));
  distance->addIncoming(Constant::getNullValue(distance->getType()), loop.getLoopPreheader());
  distance->addIncoming(nextDistance, loop.getLoopLatch());
  replaceAndErase(induction.next, induction.emitAt(builder, nextDistance, loop));

  builder.SetInsertPoint(loop.getHeader()->getFirstInsertionPt());
  replaceAndErase(induction.phi, induction.emitAt(builder, distance, loop));
}

}  // namespace

Changed shareInductions(Kernel& kernel, Analyses& analyses) {
  if (!hasCollective(*kernel.body)) {
    return Changed::Nothing;
  }
  const Shapes& shapes = analyses.shapes(*kernel.body, Extent::wholeTile());
  const auto isUniform = [&](const Value* value) { return shapes.of(value).isUniform(); };
  SmallVector<std::pair<Induction, const Loop*>> inductions;
  for (const Loop* loop : shapes.flow().loops().getLoopsInPreorder()) {
    if (!hasCollective(*loop)) {
      continue;
    }
    for (const PHINode& phi : loop->getHeader()->phis()) {
      if (const std::optional<Induction> induction = Induction::of(phi, *loop);
          induction && !isUniform(&phi) && all_of(induction->stepOperands(), isUniform)) {
        inductions.emplace_back(*induction, loop);
      }
    }
  }
  for (const auto& [induction, loop] : inductions) {
    share(induction, *loop);
  }
  return inductions.empty() ? Changed::Nothing : Changed::Instructions;
}

}  // namespace weft::compiler
