#include "compiler/debug/choose_checked_form.h"

#include "compiler/analysis/waiting.h"
#include "compiler/ir/primitives.h"
#include "compiler/regions/add_barriers.h"

namespace weft::compiler {

using namespace llvm;

Changed chooseCheckedForm(Kernel& kernel, Analyses& analyses) {
  Function& body = *kernel.body;
  kernel.needs.takesTurns =
      hasCollective(body) && (any_of(instructions(body), holdsSomeBack) || waitsForOthers(analyses.flow(body)) ||
                              mayPassABarrierBy(analyses.shapes(body, Extent::wholeTile())));
  return Changed::Nothing;
}

}  // namespace weft::compiler
