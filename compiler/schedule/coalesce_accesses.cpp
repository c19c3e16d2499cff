#include "compiler/schedule/coalesce_accesses.h"

#include <list>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/linear_address.h"
#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Loads, or stores, of one size at constant distances, in the order in which they are made. The loads may all be made
/// with the first, and the stores with the last.
struct Run {
  SmallVector<LinearAccess> members;
  /// Stores beside the members that come after the first of them, or may be moved there.
  SmallVector<LinearAccess> written;

  const LinearAccess& first() const { return members.front(); }
  bool stores() const { return isa<StoreInst>(first().instruction); }

  bool isOfAKindWith(const LinearAccess& access) const {
    // Local arrays lie beside each other, but `mayConflict` tells them apart.
    const auto objectOf = [](const LinearAccess& each) {
      return each.instruction->getMetadata(LLVMContext::MD_alias_scope);
    };
    return access.isBeside(first()) && objectOf(access) == objectOf(first()) && access.bytes == first().bytes &&
           isa<StoreInst>(access.instruction) == stores() && (access.begin() - first().begin()) % access.bytes == 0;
  }
};

bool overlapsAny(const LinearAccess& access, ArrayRef<LinearAccess> others) {
  return any_of(others, [&](const LinearAccess& other) { return access.overlaps(other); });
}

class RunFinder {
 public:
  explicit RunFinder(const Shapes& shapes) : shapes_(shapes) {}

  std::list<Run> find(BasicBlock& block) {
    for (Instruction& instruction : block) {
      if (instruction.mayReadOrWriteMemory()) {
        visit(instruction);
      }
    }
    closed_.splice(closed_.end(), open_);
    return std::move(closed_);
  }

 private:
  void visit(Instruction& instruction) {
    const std::optional<LinearAccess> access = LinearAccess::of(instruction);
    for (auto run = open_.begin(); run != open_.end();) {
      const auto current = run++;
      if (!passes(*current, instruction, access) ||
          current->members.size() + current->written.size() >= tuning::kLongestRun ||
          open_.size() >= tuning::kMostOpenRuns) {
        closed_.splice(closed_.end(), open_, current);
      }
    }
    if (access && gainsByCoalescing(instruction)) {
      const auto run = find_if(open_, [&](const Run& each) { return each.isOfAKindWith(*access); });
      (run == open_.end() ? openRun(*access) : *run).members.push_back(*access);
    }
  }

  Run& openRun(const LinearAccess& first) {
    Run run;
    for (const Run& earlier : open_) {
      if (isa<LoadInst>(first.instruction) && earlier.stores() && first.isBeside(earlier.first())) {
        append_range(run.written, earlier.members);
      }
    }
    return open_.emplace_back(std::move(run));
  }

  /// Whether `run` may go on after `instruction`.
  static bool passes(Run& run, const Instruction& instruction, const std::optional<LinearAccess>& access) {
    if (!access || !access->isBeside(run.first())) {
      return !mayConflict(instruction, *run.first().instruction);
    }
    if (run.stores()) {
      return !overlapsAny(*access, run.members);
    }
    if (instruction.mayWriteToMemory()) {
      run.written.push_back(*access);
      return true;
    }
    return !overlapsAny(*access, run.written) && !overlapsAny(*access, run.members);
  }

  bool gainsByCoalescing(const Instruction& access) const {
    const Type* type = getLoadStoreType(&access);
    // Private arrays are to be interleaved.
    return getLoadStoreAddressSpace(&access) != kPrivate && (type->isIntegerTy() || type->isFloatingPointTy()) &&
           is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits()) &&
           is_contained({Pattern::Strided, Pattern::Scattered}, patternOf(access, shapes_));
  }

  const Shapes& shapes_;
  std::list<Run> open_;
  std::list<Run> closed_;
};

/// Replaces `piece`, which is in order of address, with one access.
void coalesce(ArrayRef<LinearAccess> piece) {
  auto isEarlier = [](const LinearAccess& a, const LinearAccess& b) {
    return a.instruction->comesBefore(b.instruction);
  };
  const LinearAccess& lowest = piece.front();
  const bool stores = isa<StoreInst>(lowest.instruction);
  const LinearAccess& place = stores ? *max_element(piece, isEarlier) : *min_element(piece, isEarlier);
  Type* element = getLoadStoreType(lowest.instruction);
  const int64_t width = (piece.back().end() - lowest.begin()) / lowest.bytes;
  // Three parts of an aligned four are quicker to load with the fourth, which lies in the same page.
  const bool takesFourth = !stores && width == 3 && getLoadStoreAlignment(lowest.instruction) >= 4 * lowest.bytes;
  Type* type = FixedVectorType::get(element, takesFourth ? 4 : width);
  auto indexOf = [&](const LinearAccess& member) { return (member.begin() - lowest.begin()) / lowest.bytes; };

  Builder builder(place.instruction);
  Value* address = builder.CreatePtrAdd(getLoadStorePointerOperand(place.instruction),
                                        builder.getInt64(lowest.begin() - place.begin()));
  const Align alignment = commonAlignment(getLoadStoreAlignment(lowest.instruction), lowest.bytes);
  Instruction* whole = nullptr;
  if (stores) {
    Value* vector = PoisonValue::get(type);
    for (const LinearAccess& member : piece) {
      vector = builder.CreateInsertElement(vector, builder.CreateBitCast(member.instruction->getOperand(0), element),
                                           indexOf(member));
    }
    whole = builder.CreateAlignedStore(vector, address, alignment);
  } else {
    whole = builder.CreateAlignedLoad(type, address, alignment);
    for (const LinearAccess& member : piece) {
      member.instruction->replaceAllUsesWith(
          builder.CreateBitCast(builder.CreateExtractElement(whole, indexOf(member)), member.instruction->getType()));
    }
  }
  whole->copyMetadata(*place.instruction, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
  for (const LinearAccess& member : piece) {
    member.instruction->eraseFromParent();
  }
}

/// How many of `rest`, which is in order of address, go into the next piece.
size_t lengthOfPiece(ArrayRef<LinearAccess> rest, std::optional<int64_t> laneStride) {
  const LinearAccess& lowest = rest.front();
  for (const int64_t width : {16, 8, 4, 3, 2}) {
    const int64_t bytes = width * lowest.bytes;
    const ArrayRef<LinearAccess> piece =
        rest.take_while([&](const LinearAccess& each) { return each.end() <= lowest.begin() + bytes; });
    // What lies between two places in one object may be read, though not written.
    const int64_t fewest = isa<StoreInst>(lowest.instruction) ? width : width / 2 + 1;
    if ((bytes <= tuning::kPieceBytes || bytes == laneStride) && piece.back().end() == lowest.begin() + bytes &&
        static_cast<int64_t>(piece.size()) >= fewest) {
      return piece.size();
    }
  }
  return 1;
}

}  // namespace

Changed coalesceAccesses(Kernel& kernel, Analyses& analyses) {
  const Shapes& shapes = analyses.shapes(*kernel.body, Extent::oneVector(kernel));
  // All is decided first, since new instructions have no shape.
  std::vector<SmallVector<LinearAccess>> pieces;
  for (BasicBlock* block : shapes.flow().blocks()) {
    for (Run& run : RunFinder(shapes).find(*block)) {
      const std::optional<int64_t> stride = shapes.of(getLoadStorePointerOperand(run.first().instruction)).lanes.amount;
      sort(run.members, [](const LinearAccess& a, const LinearAccess& b) { return a.begin() < b.begin(); });
      for (ArrayRef<LinearAccess> rest = run.members; !rest.empty();) {
        const size_t length = lengthOfPiece(rest, stride);
        if (length > 1) {
          pieces.emplace_back(rest.take_front(length));
        }
        rest = rest.drop_front(length);
      }
    }
  }
  for_each(pieces, coalesce);
  return pieces.empty() ? Changed::Nothing : Changed::Instructions;
}

}  // namespace weft::compiler
