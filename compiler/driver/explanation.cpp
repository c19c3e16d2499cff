#include "compiler/driver/explanation.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/bundle.h"
#include "compiler/analysis/guesses.h"
#include "compiler/debug/source_lines.h"

namespace weft::compiler {

using namespace llvm;

namespace {

std::string countOf(uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

/// The lines of the kernel itself, with a called function standing at its call.
std::string describeLines(const Flow& flow) {
  std::set<unsigned> lines;
  for (const Instruction& instruction : instructions(flow.root().block->getParent())) {
    const DILocation* location = instruction.getDebugLoc();
    // The outermost frame is the stub that Clang puts around every kernel.
    while (location && location->getInlinedAt() && location->getInlinedAt()->getInlinedAt()) {
      location = location->getInlinedAt();
    }
    // Indices are recomputed all over, and say little of where a region is.
    const bool isTelling = instruction.mayReadOrWriteMemory() || instruction.getType()->isFPOrFPVectorTy();
    if (location && location->getLine() != 0 && isTelling) {
      lines.insert(location->getLine());
    }
  }
  std::string text;
  for (const unsigned line : lines) {
    if (!lines.contains(line - 1)) {
      text += (text.empty() ? "" : ", ") + std::to_string(line);
    } else if (!lines.contains(line + 1)) {
      text += "-" + std::to_string(line);
    }
  }
  return lines.empty() ? "" : (lines.size() == 1 ? ", line " : ", lines ") + text;
}

std::string describeBundle(const Kernel& kernel, const Bundle& bundle) {
  std::string text = countOf(bundle.lanes, "lane") + " along " + "xyz"[kernel.axes().lanes];
  text +=
      bundle.columns == 1 ? "" : ", " + std::to_string(bundle.columns) + " copies along " + "xyz"[kernel.axes().lanes];
  text += bundle.rows == 1 ? "" : ", " + std::to_string(bundle.rows) + " copies along " + "xyz"[kernel.axes().rows];
  return text + ": " + countOf(bundle.items(), "work-item") + " at once";
}

std::string remarkOnAccess(const Instruction& access, const Shapes& shapes) {
  const std::string kind = isa<LoadInst>(access) ? "gather" : "scatter";
  switch (patternOf(access, shapes)) {
    case Pattern::Strided:
      return "strided " + kind + ": neighbouring work-items are " +
             std::to_string(*shapes.of(getLoadStorePointerOperand(&access)).lanes.amount) + " bytes apart";
    case Pattern::LikelyContiguous:
      return "contiguous where a test at run time says so, and a " + kind + " elsewhere";
    case Pattern::Scattered:
      return kind + ": the addresses of neighbouring work-items follow no known pattern";
    default:
      return "";
  }
}

std::string remarkOn(const Instruction& instruction, const Shapes& shapes) {
  if (isa<LoadInst, StoreInst>(instruction)) {
    return remarkOnAccess(instruction, shapes);
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) && !shapes.of(instruction.getOperand(0)).isUniform()) {
    return "atomic operation, made one work-item at a time";
  }
  const BasicBlock* block = instruction.getParent();
  if (!instruction.isTerminator() || !shapes.divergence().branches(block) || any_of(successors(block), isUnlikely)) {
    return "";
  }
  const Loop* loop = shapes.flow().loopOf(block);
  return loop && loop->isLoopExiting(block) ? "divergent loop: runs until the last work-item of the bundle has left it"
                                            : "divergent branch: both sides may run, each under a mask";
}

std::string listRemarks(const Shapes& shapes) {
  std::set<std::pair<unsigned, std::string>> remarks;
  for (const Instruction& instruction : instructions(shapes.flow().root().block->getParent())) {
    if (const std::string remark = remarkOn(instruction, shapes); !remark.empty()) {
      const std::string place = describePlace(instruction);
      const std::string text =
          place.empty() ? formatv("    {0}\n", remark).str()
                        : formatv("    {0}: {1}\n      {2}\n", place, remark, sourceLineOf(instruction)).str();
      remarks.emplace(place.empty() ? 0 : instruction.getDebugLoc().getLine(), text);
    }
  }
  return join(make_second_range(remarks), "");
}

std::string explainStrips(const Kernel& kernel) {
  std::string text;
  const LoopFacts facts(*kernel.body);
  for (const Loop* loop : innermostFirst(facts.loops)) {
    if (const unsigned strip = kernel.decided(*loop, &LoopSchedule::strip).value_or(0)) {
      const std::string place = describePlace(*loop->getLoopLatch()->getTerminator());
      text += "  the group steps together through " + (place.empty() ? "a loop" : "the loop at " + place) + ", " +
              countOf(strip, "iteration") + " at a time\n";
    }
  }
  return text;
}

std::string explainRegion(const Kernel& kernel, unsigned index) {
  const Region& region = kernel.regions.list[index];
  const Flow flow(*region.function);
  const Bundle bundle = Bundle::of(kernel, index);
  const std::string title = "  region " + std::to_string(index + 1) + describeLines(flow) + ": ";
  if (bundle.isScalar()) {
    return title + "scalar, because " + region.whyScalar + "\n";
  }
  return title + describeBundle(kernel, bundle) + "\n" + listRemarks(Shapes(flow, bundle.extent(kernel.axes())));
}

std::string explainKernel(const Kernel& kernel) {
  std::string text =
      "  kept across barriers: " + countOf(kernel.contextArrays.bytesPerItem(), "byte") + " for each work-item\n";
  if (const uint64_t bytes = kernel.slotArrays.bytesPerItem()) {
    text += "  private arrays in memory: " + countOf(bytes, "byte") + " for each work-item\n";
  }
  if (kernel.mergesGroups()) {
    text += "  work-groups are merged, since nothing in the kernel tells them apart\n";
  }
  return text + "  schedule: " + kernel.schedule.text() + "\n";
}

}  // namespace

void Explanation::observe(StringRef pass, const Kernel& kernel) {
  if (pass == "lock-step") {
    text_ += explainStrips(kernel);
  } else if (pass == "choose-bundles") {
    for (const unsigned index : seq<unsigned>(kernel.regions.list.size())) {
      text_ += explainRegion(kernel, index);
    }
  } else if (pass == "describe-needs") {
    text_ += kernel.isTileForm() ? explainKernel(kernel) : "  each work-item runs alone, as scalar code\n";
  }
}

}  // namespace weft::compiler
