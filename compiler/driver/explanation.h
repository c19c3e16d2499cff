#pragma once

#include "compiler/debug/source_lines.h"
#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Watches the passes, and says in a kernel author's words what they did: which lines each region holds, how it is run,
/// and which of its accesses are slow.
class Explanation {
 public:
  /// To be called as an `Observer`.
  void observe(llvm::StringRef pass, const Kernel& kernel);

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::optional<SourceLines> sources_;
};

}  // namespace weft::compiler
