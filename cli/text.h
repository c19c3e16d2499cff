#pragma once

#include <string>
#include <vector>

namespace weft::cli {

/// A line ends as it does for the compiler: at a line feed, a carriage return, or both.
inline std::vector<std::string> linesOf(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    text.remove_prefix(lines.emplace_back(text.substr(0, text.find_first_of("\r\n"))).size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  }
  return lines;
}

}  // namespace weft::cli
