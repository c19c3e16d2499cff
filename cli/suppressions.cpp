#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <sstream>

#include "bench/harness/files.h"
#include "cli/findings.h"

namespace weft::cli {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string trimmed(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t\r");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

bool matches(const std::string& pattern, const std::string& text) {
  return pattern.empty() || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

}  // namespace

void Suppressions::add(const std::string& rule, const std::string& origin) {
  std::array<std::string, 4> parts;
  std::istringstream text(rule);
  for (std::string& part : parts) {
    std::getline(text, part, ':');
    part = trimmed(part);
  }
  if (!text.eof() || parts[0].empty() || parts[3].find_first_not_of("0123456789*?[-]") != std::string::npos) {
    throw std::runtime_error(fmt::format("{}: \"{}\" is not KIND[:KERNEL[:FILE[:LINE]]]", origin, rule));
  }
  std::vector<std::string> words;
  std::ranges::transform(kFaultKinds, std::back_inserter(words), &FaultKind::word);
  if (std::ranges::none_of(words, [&](const std::string& word) { return matches(parts[0], word); })) {
    throw std::runtime_error(
        fmt::format("{0}: \"{1}\" is none of the kinds {2}; for a kernel of that name, write *:{1}", origin, parts[0],
                    fmt::join(words, ", ")));
  }
  rules_.push_back(parts);
}

void Suppressions::addFile(const std::string& path) {
  const std::string text = bench::readFile(path);
  std::istringstream lines(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (const std::string rule = trimmed(line.substr(0, line.find('#'))); !rule.empty()) {
      add(rule, fmt::format("{}:{}", path, number));
    }
  }
}

bool Suppressions::covers(const Finding& finding) const {
  return std::ranges::any_of(rules_, [&](const auto& rule) {
    const auto& [kind, kernel, file, line] = rule;
    return matches(kind, finding.kind) && matches(kernel, finding.kernel) &&
           (matches(file, finding.file) || matches("*/" + file, finding.file)) &&
           matches(line, std::to_string(finding.line));
  });
}

}  // namespace weft::cli
