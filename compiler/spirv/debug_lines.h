#pragma once

#include <llvm/ADT/DenseMap.h>

#include "compiler/spirv/binary.h"

namespace weft::compiler::spirv {

/// Finds the `OpLine` that each `DebugLine` stands for. That is how `NonSemantic.Shader.DebugInfo` gives lines, as in
/// the modules of DPC++. It needs no grammar, which the parser lacks for the newer versions of that set.
class DebugLines {
 public:
  /// Must see a module's instructions in order. Returns the words of an `OpLine` or `OpNoLine` that is shorter than
  /// this instruction, or none.
  llvm::SmallVector<uint32_t, 4> translate(spv::Op opcode, llvm::ArrayRef<uint32_t> words);

 private:
  llvm::SmallVector<uint32_t, 1> sets_;
  llvm::DenseMap<Id, uint32_t> numbers_;
  llvm::DenseMap<Id, uint32_t> filesOfSources_;
};

}  // namespace weft::compiler::spirv
