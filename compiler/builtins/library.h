#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Brings functions of the embedded library, named by their `Prototype::key`, into one module.
class Library {
 public:
  explicit Library(llvm::Module& module) : module_(module) {}

  static bool has(std::string_view key);

  /// The function gets its body in `link`.
  llvm::Function& declare(std::string_view key);

  void link();

 private:
  llvm::Module& module_;
  llvm::MapVector<uint32_t, std::unique_ptr<llvm::Module>> shards_;  ///< By offset in the archive.
};

}  // namespace weft::compiler
