#pragma once

#include <filesystem>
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

/// `path` as the user would type it here.
inline std::string fromWorkingFolder(const std::string& path) {
  std::error_code removed;
  const std::string folder = std::filesystem::current_path(removed) / "";
  return !removed && folder != "/" && path.starts_with(folder) ? path.substr(folder.size()) : path;
}

}  // namespace weft::cli
