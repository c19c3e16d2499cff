#pragma once

#include <llvm/IR/DIBuilder.h>

#include "compiler/spirv/reader.h"

namespace weft::compiler::spirv {

/// Turns `OpLine` into line tables, from which checks and explanations name their places. Does nothing for a module
/// without any.
class SourceLines {
 public:
  explicit SourceLines(Reader& reader);

  /// These set the location of what the reader's builder makes next.
  void enter(Function& function);
  void follow(const Instruction& line);
  void forget();

  void finish();

 private:
  llvm::DIFile* fileNamed(Id name);

  Reader& reader_;
  std::optional<llvm::DIBuilder> builder_;
  llvm::DIFile* firstFile_ = nullptr;
  llvm::DISubprogram* function_ = nullptr;
  DenseMap<Id, llvm::DIFile*> files_;
};

}  // namespace weft::compiler::spirv
