#include "platform/reporting/line_samples.h"

#include <map>

#include "platform/reporting/journal.h"
#include "platform/reporting/notes.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

using compiler::LineTable;

/// The line tables of loaded code, and the samples that have fallen on each line.
class LineSamples {
 public:
  void add(uintptr_t entry, const std::shared_ptr<LineTable>& table) {
    const uintptr_t first = entry + table->rows.front().offset;
    // What lay there before has been unloaded.
    const uintptr_t end = entry + table->rows.back().offset;
    auto stale = codeByEnd_.upper_bound(first);
    while (stale != codeByEnd_.end() && stale->second.entry + stale->second.table->rows.front().offset < end) {
      stale = codeByEnd_.erase(stale);
    }
    codeByEnd_[end] = {entry, table};
  }

  void add(std::string_view kernel, std::span<const uintptr_t> addresses) {
    for (const uintptr_t address : addresses) {
      // A thread is interrupted once its slow instruction has ended, and so at the next one.
      ++counts_[{std::string(kernel), lineAt(address - 1)}];
    }
  }

  void write() {
    std::string notes;
    for (const auto& [key, count] : std::exchange(counts_, {})) {
      const auto& [table, index] = key.second;
      std::vector<std::string> fields{key.first, std::to_string(count)};
      if (index != LineTable::kNoLine) {
        const LineTable::Line& line = table->lines[index];
        const auto [path, number, text] = locateForUser(table->sources[line.source], line.number);
        fields.insert(fields.end(), {path, std::to_string(number), text});
        for (const auto& [remark, advice] : line.remarks) {
          fields.insert(fields.end(), {remark, advice});
        }
      }
      notes += noteOf("samples", fields);
    }
    leaveNotes(notes);
  }

 private:
  using Line = std::pair<std::shared_ptr<LineTable>, size_t>;
  struct Code {
    uintptr_t entry;
    std::shared_ptr<LineTable> table;
  };

  Line lineAt(uintptr_t address) const {
    if (const auto found = codeByEnd_.upper_bound(address); found != codeByEnd_.end()) {
      const auto& [entry, table] = found->second;
      const auto next =
          std::ranges::upper_bound(table->rows, static_cast<int64_t>(address - entry), {}, &LineTable::Row::offset);
      if (next != table->rows.begin()) {
        return {table, std::prev(next)->line};
      }
    }
    return {nullptr, LineTable::kNoLine};
  }

  std::map<uintptr_t, Code> codeByEnd_;
  std::map<std::pair<std::string, Line>, uint64_t> counts_;
};

executors::PerProcess<Journal<LineSamples>> journal;

[[gnu::destructor]] void flushSamples() try { journal.get().flush(); } catch (const std::exception&) {
  return;  // Saving a source needs a thread, which the system may refuse.
}

}  // namespace

void mapLines(const compiler::NativeKernel& kernel, std::string_view code) {
  if (!settings().profiles) {
    return;
  }
  const auto entry = kernel.runTile != nullptr ? reinterpret_cast<uintptr_t>(kernel.runTile)
                                               : reinterpret_cast<uintptr_t>(kernel.runItem);
  if (const auto table = std::make_shared<LineTable>(compiler::readLineTable(code)); !table->rows.empty()) {
    journal.get().add(entry, table);
  }
}

void countSamples(std::string_view kernel, std::span<const uintptr_t> addresses) {
  journal.get().add(kernel, addresses);
}

}  // namespace weft::platform
