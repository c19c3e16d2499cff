#include "platform/checking/report.h"

#include <algorithm>

#include "platform/reporting/notes.h"

namespace weft::platform {
namespace {

/// Generated code may be all on one line, and a source may hold what a terminal would obey.
std::string excerpt(const std::string& line, size_t column) {
  constexpr size_t kLongest = 200;
  const size_t first =
      line.size() > kLongest ? std::clamp(column, kLongest / 2, line.size() - kLongest / 2) - kLongest / 2 : 0;
  std::string text = line.substr(first, kLongest);
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' && letter != '\t'; }, ' ');
  return (first > 0 ? "..." : "") + text + (first + kLongest < line.size() ? "..." : "");
}

}  // namespace

std::string describePlace(const compiler::SourceLine& line, uint32_t column) {
  return line.path + ":" + std::to_string(line.number) + ":" + std::to_string(column);
}

compiler::SourceLine Report::locate(const CheckedSite& site) {
  if (site.file == nullptr) {
    return {};
  }
  const auto& [name, text, bytes] = *site.file;
  return locateForUser(sources_.try_emplace(site.file, name, std::string_view(text, bytes)).first->second, site.line);
}

void Report::addSite(const std::string& preposition, const CheckedSite& site) {
  if (site.file == nullptr) {
    add(preposition + " an unknown line, since the binary or SPIR-V module has no line tables");
    return;
  }
  const compiler::SourceLine line = locate(site);
  add(preposition + " " + describePlace(line, site.column));
  add(line.text.empty() ? "" : "    " + excerpt(line.text, site.column));
}

}  // namespace weft::platform
