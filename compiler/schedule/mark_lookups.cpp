#include "compiler/schedule/mark_lookups.h"

#include "compiler/analysis/accesses.h"
#include "compiler/cost/tables.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The function, the object and, since all local variables are one object by now, the scope.
using Place = std::tuple<const Function*, const Value*, const MDNode*>;

Place placeOf(const Instruction* access) {
  return {access->getFunction(), objectOf(getLoadStorePointerOperand(access)),
          access->getMetadata(LLVMContext::MD_alias_scope)};
}

Changed markLoads(Kernel& kernel, Analyses& analyses, StringRef name,
                  function_ref<bool(const LoadInst&, const Shapes&)> test) {
  for (Function* function : kernel.regionsAndSubroutines()) {
    const Extent extent = Extent::oneVector(kernel, *function);
    for (LoadInst* load : collect<LoadInst>(*function)) {
      if (canLookUp(*load, kernel.target) && test(*load, analyses.shapes(*function, extent))) {
        tag(*load, name);
      }
    }
  }
  return Changed::Nothing;
}

}  // namespace

Changed markTables(Kernel& kernel, Analyses& analyses) {
  // A load of a whole register waits until the narrower stores into it have retired.
  DenseSet<Place> written;
  for (Function* function : kernel.regionsAndSubroutines()) {
    written.insert_range(map_range(collect<StoreInst>(*function), placeOf));
  }
  return markLoads(kernel, analyses, kTable, [&](const LoadInst& load, const Shapes& shapes) {
    return patternOf(load, shapes) == Pattern::Scattered && !written.contains(placeOf(&load)) &&
           findTable(load, shapes, kernel.target);
  });
}

Changed markWindows(Kernel& kernel, Analyses& analyses) {
  return markLoads(kernel, analyses, kWindow, [](const LoadInst& load, const Shapes& shapes) {
    const int64_t bytes = load.getDataLayout().getTypeStoreSize(load.getType());
    // A step that is known only at run time is mostly small where an id has been taken apart into coordinates.
    const int64_t stride =
        shapes.of(load.getPointerOperand()).lanes.amount.value_or(wrapsAround(load, shapes) ? 0 : -1);
    // What is only clamped is a run but at the borders.
    return bytes <= 8 && stride >= 0 && stride <= 2 * std::max<int64_t>(bytes, 4) && followsIds(load, shapes) &&
           (stride != bytes || wrapsAround(load, shapes));
  });
}

}  // namespace weft::compiler
