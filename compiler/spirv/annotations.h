#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>

#include "compiler/spirv/binary.h"

namespace weft::compiler::spirv {

/// What a module says about its ids: their decorations, names and strings.
class Annotations {
 public:
  explicit Annotations(const Binary& binary);

  /// The decoration's own operands start at 2.
  const Instruction* find(Id target, spv::Decoration decoration) const;
  bool has(Id target, spv::Decoration decoration) const { return find(target, decoration) != nullptr; }
  bool has(Id parameter, spv::FunctionParameterAttribute attribute) const;
  /// The first operand of the decoration.
  std::optional<uint64_t> number(Id target, spv::Decoration decoration) const;

  /// A decoration of `target` that may change its meaning in a way that Weft does not know, or null.
  const Instruction* findUnsupported(Id target) const { return unsupported_.lookup(target); }

  /// Its `OpName`, or the text of an `OpString`.
  llvm::StringRef name(Id id) const { return names_.lookup(id); }

 private:
  llvm::ArrayRef<const Instruction*> decorationsOf(Id target) const;
  void add(Id target, const Instruction& decoration);

  llvm::DenseMap<Id, llvm::SmallVector<const Instruction*, 2>> decorations_;
  llvm::DenseMap<Id, const Instruction*> unsupported_;
  llvm::DenseMap<Id, llvm::StringRef> names_;
};

}  // namespace weft::compiler::spirv
