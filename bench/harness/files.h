#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace weft::bench {

std::string readFile(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, std::string_view text);

/// The value after "`name`:" in a file such as /proc/cpuinfo, or an empty string.
std::string procField(const std::filesystem::path& path, std::string_view name);

/// A new private folder that is removed with everything in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace weft::bench
