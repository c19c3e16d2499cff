#include "compiler/spirv/debug_lines.h"

#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

namespace weft::compiler::spirv {

llvm::SmallVector<uint32_t, 4> DebugLines::translate(spv::Op opcode, llvm::ArrayRef<uint32_t> words) {
  if (opcode == spv::OpExtInstImport && words.size() > 2 &&
      textOf(words.slice(2)).starts_with("NonSemantic.Shader.DebugInfo.")) {
    sets_.push_back(words[1]);
  } else if (opcode == spv::OpConstant && words.size() > 3 && !sets_.empty()) {
    numbers_[words[2]] = words[3];
  }
  if (opcode != spv::OpExtInst || words.size() < 5 || !llvm::is_contained(sets_, words[3])) {
    return {};
  }
  const llvm::ArrayRef<uint32_t> operands = words.drop_front(5);
  if (words[4] == NonSemanticShaderDebugInfo100DebugSource && !operands.empty()) {
    filesOfSources_[words[2]] = operands[0];
  } else if (words[4] == NonSemanticShaderDebugInfo100DebugLine && operands.size() > 3) {
    // Khronos' translator names the file itself in place of its source.
    return {4U << spv::WordCountShift | spv::OpLine, filesOfSources_.lookup_or(operands[0], operands[0]),
            numbers_.lookup(operands[1]), numbers_.lookup(operands[3])};
  } else if (words[4] == NonSemanticShaderDebugInfo100DebugNoLine) {
    return {1U << spv::WordCountShift | spv::OpNoLine};
  }
  return {};
}

}  // namespace weft::compiler::spirv
