#include "compiler/schedule/choose_layout.h"

#include "compiler/cost/tuning.h"
#include "compiler/cost/wide_vectors.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool canMerge(const Kernel& kernel) {
  const bool worksAsAGroup = !kernel.localLayout.offsets.empty() || hasCollective(*kernel.body) ||
                             kernel.knowsSubGroups || any_of(kernel.signature.arguments, [](const Argument& each) {
                               return each.kind == Argument::Kind::LocalPointer;
                             });
  return !worksAsAGroup && (!uses(kernel.module, Primitive::LocalSize) || kernel.facts().hasUniformGroups ||
                            kernel.signature.needsUniformGroups);
}

bool gainsByMerging(const Kernel& kernel) {
  const LaunchFacts& facts = kernel.facts();
  // In a merged tile these two cost a division.
  const bool divides = uses(kernel.module, Primitive::LocalId) || uses(kernel.module, Primitive::GroupId);
  return !facts.hasFewItems && (!divides || (facts.localSize && volume(*facts.localSize) < tuning::kNarrowGroup));
}

}  // namespace

void chooseMerging(Kernel& kernel) {
  kernel.schedule.mergesGroups = canMerge(kernel) && kernel.given().mergesGroups.value_or(gainsByMerging(kernel));
}

void chooseScalarizing(Kernel& kernel) {
  kernel.schedule.scalarizes = kernel.given().scalarizes.value_or(!fillsRegistersAlone(*kernel.body, kernel));
}

void chooseInterleaving(Kernel& kernel) {
  if (any_of(kernel.functions(), [](Function* each) { return !collect<AllocaInst>(*each).empty(); })) {
    kernel.schedule.interleaves = kernel.given().interleaves.value_or(true);
  }
}

}  // namespace weft::compiler
