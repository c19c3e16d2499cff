#pragma once

#include <string>

namespace weft::cli {

/// `word` as a shell would need it typed.
inline std::string shellQuoted(const std::string& word) {
  constexpr const char* kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) {
    return word;
  }
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  }
  return quoted + "'";
}

}  // namespace weft::cli
