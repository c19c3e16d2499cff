#include "compiler/debug/keep_lines.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>

#include <set>

#include "compiler/analysis/bundle.h"
#include "compiler/debug/remarks.h"
#include "compiler/debug/source_lines.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr const char* kScalarAdvice =
    "Remove that cause, or move this work into a kernel without it, so that work-items can run as vector lanes.";

void describeFunction(DIBuilder& debug, Function& function, ArrayRef<std::pair<Instruction*, DebugLoc>> places) {
  LLVMContext& context = function.getContext();
  DIFile* first = places.front().second->getFile();
  DISubprogram* description =
      debug.createFunction(first, function.getName(), "", first, 0, debug.createSubroutineType({}), 0, DINode::FlagZero,
                           DISubprogram::SPFlagDefinition | DISubprogram::SPFlagOptimized);
  function.setSubprogram(description);
  for (CallInst* call : collect<CallInst>(function)) {
    call->setDebugLoc(DILocation::get(context, 0, 0, description));
  }
  for (const auto& [instruction, place] : places) {
    auto* scope = DILexicalBlockFile::get(context, description, place->getFile(), 0);
    instruction->setDebugLoc(DILocation::get(context, place.getLine(), 0, scope));
  }
}

}  // namespace

void forgetVariables(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    instruction.dropDbgRecords();
  }
}

Changed noteRemarks(Kernel& kernel, Analyses& analyses) {
  std::string records;
  std::set<std::tuple<StringRef, unsigned, std::string>> noted;
  const auto note = [&](const DILocation* place, const std::string& text, StringRef advice) {
    if (place && noted.emplace(place->getFilename(), place->getLine(), text).second) {
      raw_string_ostream(records) << place->getFilename() << '\0' << place->getLine() << '\0' << text << '\0' << advice
                                  << '\0';
    }
  };
  for (const auto& [index, region] : enumerate(kernel.regions.list)) {
    const Bundle bundle = Bundle::of(kernel, index);
    if (!bundle.isScalar()) {
      const Shapes& shapes = analyses.shapes(*region.function, bundle.extent());
      for (const Remark& remark : remarksOn(shapes, bundle.lanes, kernel.target)) {
        note(remark.place, remark.text, remark.advice);
      }
    }
    const std::string manner = describeBundle(kernel, index);
    for (const Instruction& instruction : instructions(*region.function)) {
      note(placeOf(instruction), manner, bundle.isScalar() ? kScalarAdvice : "");
    }
  }
  for (const Remark& remark : remarksOnSubroutines(kernel)) {
    note(remark.place, remark.text, remark.advice);
  }
  Constant* text = ConstantDataArray::getString(kernel.module.getContext(), records, /*AddNull=*/false);
  auto* variable =
      new GlobalVariable(kernel.module, text->getType(), true, GlobalValue::ExternalLinkage, text, kRemarksSymbol);
  variable->setSection(kRemarksSection);
  return Changed::Nothing;
}

void flattenLines(Kernel& kernel) {
  MapVector<Function*, SmallVector<std::pair<Instruction*, DebugLoc>, 0>> places;
  for (Function& function : kernel.module) {
    for (Instruction& instruction : make_filter_range(instructions(function), placeOf)) {
      places[&function].emplace_back(&instruction, instruction.getDebugLoc());
    }
  }
  StripDebugInfo(kernel.module);
  if (places.empty() || kernel.isFor(Variant::Purpose::Check)) {
    return;
  }
  DIBuilder debug(kernel.module);
  debug.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_OpenCL), places.front().second.front().second->getFile(),
                          "", true, "", 0, "", DICompileUnit::LineTablesOnly);
  for (const auto& [function, ofFunction] : places) {
    describeFunction(debug, *function, ofFunction);
  }
  debug.finalize();
}

}  // namespace weft::compiler
