#include "compiler/driver/explanation.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <set>

#include "compiler/analysis/bundle.h"
#include "compiler/debug/remarks.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// For one region. Those that follow would hide the ones that matter.
constexpr size_t kMostRemarks = 8;

/// The lines of the kernel itself, with a called function standing at its call.
std::string describeLines(const Function& region, SourceLines& sources) {
  std::map<unsigned, const DILocation*> places;
  for (const Instruction& instruction : instructions(region)) {
    const DILocation* place = instruction.getDebugLoc();
    // The outermost frame is the stub that Clang puts around every kernel.
    while (place && place->getInlinedAt() && place->getInlinedAt()->getInlinedAt()) {
      place = place->getInlinedAt();
    }
    // Indices are recomputed all over, and say little of where a region is.
    const bool isTelling = instruction.mayReadOrWriteMemory() || instruction.getType()->isFPOrFPVectorTy();
    if (place && place->getLine() != 0 && isTelling) {
      places.try_emplace(place->getLine(), place);
    }
  }
  std::set<unsigned> lines;
  for (const DILocation* place : make_second_range(places)) {
    lines.insert(sources.lineOf(*place).number);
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

std::string listRemarks(ArrayRef<Remark> remarks, const char* whole, SourceLines& sources) {
  std::string text;
  for (const auto& [place, remark, advice, share] : remarks.take_front(kMostRemarks)) {
    const std::string priced =
        formatv("{0} (about {1}% of {2})", remark, std::max(1L, std::lround(100 * share)), whole);
    text += place ? formatv("    {0}: {1}\n      {2}\n", sources.describe(*place), priced, sources.lineOf(*place).text)
                  : "    " + priced + "\n";
  }
  return remarks.size() <= kMostRemarks
             ? text
             : text + "    and " + countOf(remarks.size() - kMostRemarks, "cheaper remark") + "\n";
}

/// Says where the lines are that the regions list, unless the user wrote that file.
std::string explainSource(const Kernel& kernel, SourceLines& sources) {
  DIFile* file = kernel.description ? kernel.description->getFile() : nullptr;
  if (!file || sources.sourceOf(*file).isReal()) {
    return "";
  }
  const std::string& copy = sources.sourceOf(*file).save(kernel.variant.options.sourceFolder);
  return copy.empty() ? "" : "  source: " + copy + "\n";
}

std::string explainStrips(const Kernel& kernel, SourceLines& sources) {
  std::string text;
  const LoopFacts facts(*kernel.body);
  for (const Loop* loop : innermostFirst(facts.loops)) {
    if (const unsigned strip = kernel.decided(*loop, &LoopSchedule::strip).value_or(0)) {
      const DILocation* place = placeOf(*loop->getLoopLatch()->getTerminator());
      text += "  the group steps together through " + (place ? "the loop at " + sources.describe(*place) : "a loop") +
              ", " + countOf(strip, "iteration") + " at a time\n";
    }
  }
  return text;
}

std::string explainRegion(const Kernel& kernel, unsigned index, SourceLines& sources) {
  Function& function = *kernel.regions.list[index].function;
  std::string text = "  region " + std::to_string(index + 1) + describeLines(function, sources) + ": " +
                     describeBundle(kernel, index) + "\n";
  if (const Bundle bundle = Bundle::of(kernel, index); !bundle.isScalar()) {
    const Flow flow(function);
    text += listRemarks(remarksOn(Shapes(flow, bundle.extent()), bundle.lanes, kernel.target), "the region", sources);
  }
  return text;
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
  if (!sources_) {
    text_ = explainSource(kernel, sources_.emplace(kernel.variant.options.sourceFolder));
  }
  if (pass == "lock-step") {
    text_ += explainStrips(kernel, *sources_);
  } else if (pass == "choose-bundles") {
    for (const unsigned index : seq<unsigned>(kernel.regions.list.size())) {
      text_ += explainRegion(kernel, index, *sources_);
    }
  } else if (pass == "describe-needs") {
    if (const std::vector<Remark> remarks = remarksOnSubroutines(kernel); !remarks.empty()) {
      text_ += "  in functions that stay calls\n" + listRemarks(remarks, "the function", *sources_);
    }
    text_ += kernel.isTileForm() ? explainKernel(kernel) : "  each work-item runs alone, as scalar code\n";
  }
}

}  // namespace weft::compiler
