#include "bench/report/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace weft::bench {
namespace {

/// fmt pads by what a terminal shows, so "µs" is two wide. The padding it adds to a known width tells that width.
size_t shownWidth(const std::string& text) {
  const size_t padding = fmt::format("{:{}}", text, text.size() + 1).size() - text.size();
  return text.size() + 1 - padding;
}

std::vector<size_t> columnWidths(const Table& table) {
  std::vector<size_t> widths(table.header.size(), 1);
  const auto widen = [&](const Table::Line& line) {
    for (size_t index = 0; index < line.size(); ++index) {
      widths[index] = std::max(widths[index], shownWidth(line[index]));
    }
  };
  widen(table.header);
  std::ranges::for_each(table.body, widen);
  std::ranges::for_each(table.footer, widen);
  return widths;
}

std::string textLines(const std::vector<Table::Line>& lines, const std::vector<size_t>& widths) {
  std::string text;
  for (const Table::Line& line : lines) {
    text += fmt::format("{:<{}}", line[0], widths[0]);
    for (size_t index = 1; index < line.size(); ++index) {
      text += fmt::format("  {:>{}}", line[index], widths[index]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string toText(const Table& table) {
  const std::vector<size_t> widths = columnWidths(table);
  const std::string rule = std::string(std::reduce(widths.begin(), widths.end()) + 2 * (widths.size() - 1), '-') + '\n';
  std::string text = table.title + '\n' + textLines({table.header}, widths);
  for (const auto* lines : {&table.body, &table.footer}) {
    text += lines->empty() ? "" : rule + textLines(*lines, widths);
  }
  return text;
}

}  // namespace weft::bench
