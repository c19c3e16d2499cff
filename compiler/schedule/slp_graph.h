#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// Scalars that could be the components of one vector.
using Members = SmallVector<Value*, 4>;

/// Alike operations, one for each component.
struct Pack {
  enum class Kind {
    Source,     ///< Extractions from `vector`.
    Operation,  ///< Arithmetic or phis.
    Sink,       ///< Insertions, of which `vector` is the last.
  };

  Kind kind;
  Members members;
  Value* vector = nullptr;

  Instruction& first() const { return *llvm::cast<Instruction>(members.front()); }
  /// Where the whole operation would be.
  Instruction& last() const;

  /// The operands that differ between components: all but a callee, an index or a flag.
  SmallVector<unsigned> operandNumbers() const;
  Members operand(unsigned number) const;
};

/// Packs that feed each other, grown from one as far as the components are treated alike.
class SlpGraph {
 public:
  /// Takes no instruction that is in `claimed`, and adds those that it takes.
  SlpGraph(Pack seed, const Shapes& shapes, DenseSet<const Value*>& claimed);

  ArrayRef<Pack> packs() const { return packs_; }

  /// The pack of just these members, or null.
  const Pack* find(const Members& members) const;

  /// Whether `use` of a member of `pack` is by a pack that takes all of them, each in its place.
  bool isTakenWhole(const llvm::Use& use, const Pack& pack) const;

 private:
  void add(Pack pack);
  void growTo(const Members& members);
  void growToUsers(const Members& members);
  bool areAlike(const Members& members) const;

  const Shapes& shapes_;
  DenseSet<const Value*>& claimed_;
  SmallVector<Pack> packs_;
  DenseMap<const Value*, unsigned> packOf_;
};

/// The extractions of all that a load gives, or the insertions of all that a store is given.
std::optional<Pack> findSeed(Instruction& access);

}  // namespace weft::compiler
