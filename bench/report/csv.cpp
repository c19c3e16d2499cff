#include <fmt/core.h>

#include "bench/report/formats.h"
#include "bench/report/names.h"

namespace weft::bench {
namespace {

/// A spreadsheet would run text that starts like a formula, even in quotes, so an apostrophe goes before it.
std::string quote(const std::string& text) {
  std::string quoted = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) {
    quoted.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted + '"';
}

std::string line(const Row& row, const Column& column, const Cell& cell) {
  const auto number = [&](double value) { return cell.ok() ? fmt::format(",{:.9g}", value) : ","; };
  std::string text =
      fmt::format("{},{},{},{}", toWord(row.section), quote(row.label()), quote(column.name), toWord(cell.outcome));
  text += number(cell.median()) + number(cell.spread());
  for (const Figure& figure : kFigures) {
    text += number(cell.*figure.member);
  }
  return text + ',' + quote(cell.message) + '\n';
}

}  // namespace

std::string toCsv(const Results& results) {
  std::string text = "section,name,column,outcome,seconds,spread";
  for (const Figure& figure : kFigures) {
    text += fmt::format(",{}", figure.name);
  }
  text += ",message\n";
  for (const Row& row : results.rows) {
    for (size_t index = 0; index < results.columns.size(); ++index) {
      if (row.cells[index].outcome != Outcome::Absent) {
        text += line(row, results.columns[index], row.cells[index]);
      }
    }
  }
  return text;
}

}  // namespace weft::bench
