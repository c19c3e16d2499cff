#pragma once

#include <dirent.h>

#include <memory>
#include <string>
#include <vector>

namespace weft::executors {

/// None if the folder cannot be read. `std::filesystem::directory_iterator` ends the process if it is refused memory.
inline std::vector<std::string> namesInFolder(const char* path) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    if (const std::string name = entry->d_name; name != "." && name != "..") {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace weft::executors
