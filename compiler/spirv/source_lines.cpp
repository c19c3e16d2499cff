#include "compiler/spirv/source_lines.h"

namespace weft::compiler::spirv {

SourceLines::SourceLines(Reader& reader) : reader_(reader) {
  const ArrayRef<Instruction> all = reader.binary.instructions();
  const auto* line = llvm::find_if(all, [](const Instruction& each) { return each.opcode == spv::OpLine; });
  if (line == all.end()) {
    return;
  }
  builder_.emplace(reader.module);
  firstFile_ = fileNamed((*line)[0]);
  builder_->createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_OpenCL), firstFile_, "", true, "", 0, "",
                              llvm::DICompileUnit::LineTablesOnly);
  reader.module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
}

llvm::DIFile* SourceLines::fileNamed(Id name) {
  llvm::DIFile*& file = files_[name];
  if (!file) {
    const llvm::StringRef path = reader_.annotations.name(name);
    file = llvm::DIFile::get(reader_.module.getContext(), path.empty() ? "program.spv" : path, "");
  }
  return file;
}

void SourceLines::enter(Function& function) {
  if (builder_) {
    function_ =
        builder_->createFunction(firstFile_, function.getName(), "", firstFile_, 0, builder_->createSubroutineType({}),
                                 0, llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
    function.setSubprogram(function_);
    forget();
  }
}

void SourceLines::follow(const Instruction& line) {
  llvm::LLVMContext& context = reader_.module.getContext();
  auto* scope = llvm::DILexicalBlockFile::get(context, function_, fileNamed(line[0]), 0);
  reader_.builder.SetCurrentDebugLocation(llvm::DILocation::get(context, line[1], line[2], scope));
}

void SourceLines::forget() {
  if (function_) {
    reader_.builder.SetCurrentDebugLocation(llvm::DILocation::get(function_->getContext(), 0, 0, function_));
  }
}

void SourceLines::finish() {
  if (builder_) {
    builder_->finalize();
  }
}

}  // namespace weft::compiler::spirv
