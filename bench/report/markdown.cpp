#include <fmt/core.h>

#include "bench/report/formats.h"
#include "bench/report/speedup.h"
#include "bench/report/tables.h"

namespace weft::bench {
namespace {

std::string escape(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<|&").find(letter) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += letter == '\n' ? ' ' : letter;
  }
  return escaped;
}

std::string tableLines(const std::vector<Table::Line>& lines, std::string_view emphasis) {
  std::string text;
  for (const Table::Line& line : lines) {
    for (const std::string& entry : line) {
      text += entry.empty() ? "| " : fmt::format("| {0}{1}{0} ", emphasis, escape(entry));
    }
    text += "|\n";
  }
  return text;
}

std::string layOut(const Table& table) {
  std::string alignment = "|---";
  for (size_t index = 1; index < table.header.size(); ++index) {
    alignment += "|--:";
  }
  return "### " + escape(table.title) + "\n\n" + tableLines({table.header}, "") + alignment + "|\n" +
         tableLines(table.body, "") + tableLines(table.footer, "**") + '\n';
}

std::string bullets(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += "- " + escape(line) + '\n';
  }
  return lines.empty() ? text : text + '\n';
}

}  // namespace

std::string toMarkdown(const Results& results) {
  std::string text = bullets(verdict(results));
  for (const Table& table : mainTables(results)) {
    text += layOut(table);
  }
  if (const std::vector<std::string> reasons = notes(results); !reasons.empty()) {
    text += "### Cells without a time\n\n" + bullets(reasons);
  }
  std::vector<std::string> facts;
  for (const auto& [name, value] : results.factsAndVersions()) {
    facts.push_back(fmt::format("{}: {}", name, value));
  }
  text += "### Command, machine and versions\n\n" + bullets(facts);
  text.pop_back();
  return text;
}

}  // namespace weft::bench
