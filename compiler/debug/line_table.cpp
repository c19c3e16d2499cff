#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

#include "compiler/debug/keep_lines.h"
#include "compiler/jit/code_image.h"
#include "compiler/sources.h"
#include "compiler/support/isolation.h"

namespace weft::compiler {

using namespace llvm;

namespace {

class LineTableReader {
 public:
  explicit LineTableReader(const object::ObjectFile& file) : file_(file) {}

  LineTable read() {
    for (const object::SymbolRef& symbol : file_.symbols()) {
      if (const StringRef name = cantFail(symbol.getName());
          name.starts_with(kTilePrefix) || name.starts_with(kItemPrefix)) {
        readRows(*cantFail(symbol.getSection()), cantFail(symbol.getAddress()));
      }
    }
    for (const object::SectionRef& section : file_.sections()) {
      if (cantFail(section.getName()) == kRemarksSection) {
        readRemarks(cantFail(section.getContents()));
      }
    }
    return std::move(table_);
  }

 private:
  void readRows(const object::SectionRef& code, int64_t entry) {
    const auto ignore = [](llvm::Error error) { consumeError(std::move(error)); };
    const std::unique_ptr<DWARFContext> context =
        DWARFContext::create(file_, DWARFContext::ProcessDebugRelocations::Process, nullptr, "", ignore, ignore);
    for (const std::unique_ptr<DWARFUnit>& unit : context->compile_units()) {
      const DWARFDebugLine::LineTable* lines = context->getLineTableForUnit(unit.get());
      for (const DWARFDebugLine::Row& row : lines ? ArrayRef(lines->Rows) : ArrayRef<DWARFDebugLine::Row>()) {
        // What several lines share has none, and counts for the one before it.
        if (row.Address.SectionIndex == code.getIndex() && (row.Line != 0 || row.EndSequence)) {
          table_.rows.push_back({static_cast<int64_t>(row.Address.Address) - entry,
                                 row.EndSequence ? LineTable::kNoLine : lineOf(*lines, row)});
        }
      }
    }
  }

  size_t lineOf(const DWARFDebugLine::LineTable& lines, const DWARFDebugLine::Row& row) {
    const auto& file = lines.Prologue.getFileNameEntry(row.File);
    std::string name = dwarf::toStringRef(file.Name).str();
    // The assembler splits the folder off a name.
    if (const auto& folders = lines.Prologue.IncludeDirectories; file.DirIdx != 0) {
      name = (dwarf::toStringRef(folders[file.DirIdx - (lines.Prologue.getVersion() < 5 ? 1 : 0)]) + "/" + name).str();
    }
    const auto [source, isNewSource] = sources_.try_emplace(name, table_.sources.size());
    if (isNewSource) {
      table_.sources.emplace_back(name, dwarf::toStringRef(file.Source));
    }
    const auto [line, isNewLine] = lines_.try_emplace({name, row.Line}, table_.lines.size());
    if (isNewLine) {
      table_.lines.push_back({source->second, row.Line});
    }
    return line->second;
  }

  void readRemarks(StringRef records) {
    const auto next = [&] {
      const auto [field, rest] = records.split('\0');
      records = rest;
      return field.str();
    };
    while (!records.empty()) {
      const std::pair<std::string, unsigned> place{next(), std::stoul(next())};
      const LineTable::Remark remark{next(), next()};
      if (const auto line = lines_.find(place); line != lines_.end()) {
        table_.lines[line->second].remarks.push_back(remark);
      }
    }
  }

  const object::ObjectFile& file_;
  LineTable table_;
  std::map<std::string, size_t> sources_;
  std::map<std::pair<std::string, unsigned>, size_t> lines_;
};

}  // namespace

LineTable readLineTable(std::string_view code) {
  LineTable table;
  runIsolated([&] {
    // The parser reads the file's tables in place, so they must be aligned.
    const std::unique_ptr<MemoryBuffer> aligned = MemoryBuffer::getMemBufferCopy(CodeImage::unpack(code).object);
    table = LineTableReader(*cantFail(object::ObjectFile::createObjectFile(*aligned))).read();
  });
  return table;
}

}  // namespace weft::compiler
