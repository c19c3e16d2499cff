#include "compiler/debug/remarks.h"

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/bundle.h"
#include "compiler/analysis/guesses.h"
#include "compiler/cost/prices.h"
#include "compiler/debug/source_lines.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Of the work under a divergent branch or in a divergent loop, this much is taken to be done for idle lanes.
constexpr double kIdleShare = 0.5;

void rank(std::vector<Remark>& remarks) {
  const auto key = [](const Remark& each) {
    return std::tuple(-each.share, each.place ? each.place->getLine() : 0, StringRef(each.text));
  };
  sort(remarks, [&](const Remark& first, const Remark& second) { return key(first) < key(second); });
}

class Remarker {
 public:
  Remarker(const Shapes& shapes, unsigned lanes, const Target& target)
      : shapes_(shapes), flow_(shapes.flow()), lanes_(lanes), target_(target) {
    for (const BasicBlock* block : flow_.blocks()) {
      double& work = work_[block];
      for (const Instruction& instruction : *block) {
        work += workOf(instruction);
      }
      total_ += work;
    }
  }

  std::vector<Remark> run() {
    for (const BasicBlock* block : flow_.blocks()) {
      for (const Instruction& instruction : *block) {
        remarkOn(instruction);
      }
    }
    rank(remarks_);
    return std::move(remarks_);
  }

 private:
  double workOf(const Instruction& instruction) const {
    return costOf(instruction, shapes_, lanes_, target_).operations * frequencyOf(instruction.getParent(), flow_);
  }

  void add(const Instruction& instruction, const std::string& text, const char* advice, double work) {
    const DILocation* place = placeOf(instruction);
    const auto [known, isNew] =
        indices_.try_emplace({place ? place->getFile() : nullptr, place ? place->getLine() : 0, text}, remarks_.size());
    if (isNew) {
      remarks_.push_back({place, text, advice, 0});
    }
    double& share = remarks_[known->second].share;
    share = std::min(1.0, share + work / std::max(total_, 1.0));
  }

  void remarkOn(const Instruction& instruction) {
    if (isa<LoadInst, StoreInst>(instruction)) {
      remarkOnAccess(instruction);
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) &&
               !shapes_.of(instruction.getOperand(0)).isUniform()) {
      add(instruction, "atomic operation, made one work-item at a time",
          "Gather a work-item's or a group's updates in private or local memory, and add them up once.",
          workOf(instruction));
    } else if (instruction.isTerminator() && shapes_.divergence().branches(instruction.getParent())) {
      remarkOnBranch(instruction);
    }
  }

  void remarkOnAccess(const Instruction& access) {
    const std::string kind = isa<LoadInst>(access) ? "gather" : "scatter";
    switch (patternOf(access, shapes_)) {
      case Pattern::Strided:
        return add(access,
                   "strided " + kind + ": neighbouring work-items are " +
                       std::to_string(*shapes_.of(getLoadStorePointerOperand(&access)).lanes.amount) + " bytes apart",
                   "Let neighbouring work-items use neighbouring elements: transpose the array, or split an array of "
                   "structures into one array for each field.",
                   workOf(access));
      case Pattern::LikelyContiguous:
        return add(access, "contiguous where a test at run time says so, and a " + kind + " elsewhere",
                   "Padding the data, so that the index needs no clamp or wrap, saves the test.", workOf(access));
      case Pattern::Scattered:
        return add(access, kind + ": the addresses of neighbouring work-items follow no known pattern",
                   "Order the data so that the index is the work-item's id plus something that all share, or keep "
                   "what is looked up small enough for the cache.",
                   workOf(access));
      default:
        return;
    }
  }

  void remarkOnBranch(const Instruction& branch) {
    const BasicBlock* block = branch.getParent();
    if (any_of(successors(block), isUnlikely)) {
      return;
    }
    double work = 0;
    if (const Loop* loop = flow_.loopOf(block); loop && loop->isLoopExiting(block)) {
      for_each(loop->blocks(), [&](const BasicBlock* each) { work += work_.lookup(each); });
      add(branch, "divergent loop: runs until the last work-item of the bundle has left it",
          "Give neighbouring work-items about as many iterations, for example by sorting the work by its length.",
          kIdleShare * work);
      return;
    }
    for (const BasicBlock* side : successors(block)) {
      work += side->getSinglePredecessor() ? work_.lookup(side) : 0;
    }
    add(branch, "divergent branch: both sides may run, each under a mask",
        "Move what both sides share out of the branch, or order the work so that neighbours go the same way.",
        kIdleShare * work);
  }

  const Shapes& shapes_;
  const Flow& flow_;
  unsigned lanes_;
  const Target& target_;
  DenseMap<const BasicBlock*, double> work_;
  double total_ = 0;
  std::map<std::tuple<const DIFile*, unsigned, std::string>, size_t> indices_;
  std::vector<Remark> remarks_;
};

}  // namespace

std::vector<Remark> remarksOn(const Shapes& shapes, unsigned lanes, const Target& target) {
  return Remarker(shapes, lanes, target).run();
}

std::vector<Remark> remarksOnSubroutines(const Kernel& kernel) {
  Bundle vector{.axes = kernel.axes()};
  for (const unsigned index : seq<unsigned>(kernel.regions.list.size())) {
    vector.lanes = std::max(vector.lanes, Bundle::of(kernel, index).lanes);
  }
  std::vector<Remark> remarks;
  for (Function& function : make_filter_range(kernel.module, isSubroutine)) {
    if (!vector.isScalar()) {
      const Flow flow(function);
      append_range(remarks, remarksOn(Shapes(flow, vector.extent()), vector.lanes, kernel.target));
    }
  }
  rank(remarks);
  return remarks;
}

std::string describeBundle(const Kernel& kernel, unsigned index) {
  const Bundle bundle = Bundle::of(kernel, index);
  if (bundle.isScalar()) {
    return std::string("scalar, because ") + kernel.regions.list[index].whyScalar;
  }
  const auto copies = [](unsigned count, unsigned axis) {
    return count == 1 ? "" : ", " + std::to_string(count) + " copies along " + "xyz"[axis];
  };
  const Axes& axes = bundle.axes;
  return countOf(bundle.lanes, "lane") + " along " + "xyz"[axes.lanes] + copies(bundle.columns, axes.lanes) +
         copies(bundle.rows, axes.rows) + ": " + countOf(bundle.items(), "work-item") + " at once";
}

std::string countOf(uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace weft::compiler
