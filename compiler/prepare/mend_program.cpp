#include "compiler/prepare/mend_program.h"

#include "compiler/prepare/canonicalise_nans.h"
#include "compiler/prepare/guard_statics.h"
#include "compiler/prepare/narrow_vector_accesses.h"
#include "compiler/prepare/realign_variables.h"
#include "compiler/prepare/settle_volatile.h"

namespace weft::compiler {

void mendProgram(llvm::Module& module) {
  guardStatics(module);
  for (Function& function : module.getFunctionDefs()) {
    limitParameterAlignment(function);
    narrowVectorAccesses(function);
    canonicaliseNans(function);
  }
  settleVolatile(module);
}

}  // namespace weft::compiler
