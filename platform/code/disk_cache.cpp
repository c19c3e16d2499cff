// An entry is the file XY.weft/DIGEST, where DIGEST is that of its key and begins with XY. It holds a checksum and then
// the value. Each of the 256 shelves has its share of the size limit, so a write has to list only one of them.

#include "platform/code/disk_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "executors/system/folders.h"
#include "platform/settings.h"
#include "platform/version.h"
#include "platform/writing.h"

namespace weft::platform {
namespace {

namespace fs = std::filesystem;

constexpr size_t kDigestLength = 32;
constexpr size_t kShelfNameLength = 2;
constexpr uint64_t kShelfLimitBytes = kCacheLimitBytes / 256;
constexpr std::string_view kShelfExtension = ".weft";
constexpr std::string_view kDigits = "0123456789abcdef";

struct File {
  explicit File(int descriptor) : descriptor(descriptor) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor); }

  const int descriptor;
};

struct Entry {
  fs::path path;
  uint64_t bytes;
  fs::file_time_type lastUse;
};

fs::path pathOf(std::string_view key, std::string_view kind) {
  const std::string name = digestOf(driverVersion() + digestOf(key));
  return fs::path(settings().cacheFolder) / name.substr(0, kShelfNameLength).append(kShelfExtension) /
         fs::path(name).replace_extension(kind);
}

/// It covers the name too, so an entry is no good under another.
std::string checksumOf(const fs::path& path, std::string_view value) {
  return digestOf(path.filename().string() + digestOf(value));
}

std::vector<fs::directory_entry> list(const fs::path& folder) {
  std::vector<fs::directory_entry> found;
  std::error_code error;
  for (const std::string& name : executors::namesInFolder(folder.c_str())) {
    found.emplace_back(folder / name, error);
  }
  return found;
}

bool isDigest(const std::string& name) {
  return name.size() == kDigestLength && name.find_first_not_of(kDigits) == std::string::npos;
}

std::vector<Entry> filesIn(const fs::path& folder) {
  std::vector<Entry> entries;
  for (const fs::directory_entry& file : list(folder)) {
    std::error_code error;
    if (const uint64_t bytes = file.file_size(error); !error) {
      entries.push_back({file.path(), bytes, file.last_write_time(error)});
    }
  }
  return entries;
}

/// Half-written ones too, whose names have a suffix.
std::vector<Entry> entriesOn(const fs::path& shelf) {
  std::vector<Entry> entries = filesIn(shelf);
  std::erase_if(entries, [](const Entry& entry) { return !isDigest(entry.path.stem().stem()); });
  return entries;
}

std::vector<fs::directory_entry> sourceFolders() {
  std::vector<fs::directory_entry> folders = list(settings().code.sourceFolder);
  std::erase_if(folders, [](const fs::directory_entry& folder) { return !isDigest(folder.path().filename()); });
  return folders;
}

/// With the sources that were written out for debuggers.
std::vector<Entry> allEntries() {
  std::vector<Entry> entries;
  for (const fs::directory_entry& shelf : list(settings().cacheFolder)) {
    if (shelf.path().extension() == kShelfExtension) {
      std::ranges::move(entriesOn(shelf), std::back_inserter(entries));
    }
  }
  for (const fs::directory_entry& folder : sourceFolders()) {
    std::ranges::move(filesIn(folder), std::back_inserter(entries));
  }
  return entries;
}

/// Removes the entries that were used longest ago until the shelf is within its limit.
void makeRoom(const fs::path& shelf, uint64_t neededBytes) {
  std::vector<Entry> entries = entriesOn(shelf);
  std::ranges::sort(entries, std::greater(), &Entry::lastUse);

  for (const Entry& entry : entries) {
    neededBytes += entry.bytes;

    if (neededBytes > kShelfLimitBytes) {
      unlink(entry.path.c_str());
    }
  }
}

std::optional<std::string> readEntry(const fs::path& path) {
  const File file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status{};
  // An entry is native code, so one that another user could have written is not to be trusted.
  if (fstat(file.descriptor, &status) != 0 || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0 || status.st_size < static_cast<off_t>(kDigestLength) ||
      status.st_size > static_cast<off_t>(kShelfLimitBytes)) {
    return std::nullopt;
  }
  std::string content(status.st_size, '\0');
  if (read(file.descriptor, content.data(), content.size()) != status.st_size ||
      !content.starts_with(checksumOf(path, std::string_view(content).substr(kDigestLength)))) {
    return std::nullopt;
  }
  futimens(file.descriptor, nullptr);
  return content.erase(0, kDigestLength);
}

void makePrivateFolder(const fs::path& folder) {
  if (mkdir(folder.c_str(), 0700) != 0 && errno == ENOENT && folder.has_relative_path()) {
    makePrivateFolder(folder.parent_path());
    mkdir(folder.c_str(), 0700);
  }
}

}  // namespace

bool isCacheEnabled() { return settings().usesCache && !settings().cacheFolder.empty(); }

std::optional<std::string> readCache(std::string_view key, std::string_view kind) {
  return isCacheEnabled() ? readEntry(pathOf(key, kind)) : std::nullopt;
}

bool isInCache(std::string_view key) { return isCacheEnabled() && access(pathOf(key, {}).c_str(), R_OK) == 0; }

std::vector<std::string> readAllCached(std::string_view kind) {
  std::vector<std::string> values;
  for (const Entry& entry : isCacheEnabled() ? allEntries() : std::vector<Entry>()) {
    if (std::optional<std::string> value =
            entry.path.extension().string() == "." + std::string(kind) ? readEntry(entry.path) : std::nullopt) {
      values.push_back(std::move(*value));
    }
  }
  return values;
}

void writeCache(std::string_view key, std::string_view value, std::string_view kind) {
  if (!isCacheEnabled() || kDigestLength + value.size() > kShelfLimitBytes) {
    return;
  }
  const fs::path path = pathOf(key, kind);
  const std::string content = checksumOf(path, value).append(value);
  makePrivateFolder(path.parent_path());
  makeRoom(path.parent_path(), content.size());
  std::string temporary = path.string() + ".XXXXXX";
  const File file(mkostemp(temporary.data(), O_CLOEXEC));
  if (file.descriptor >= 0 && (!writeFully(file.descriptor, content) || rename(temporary.c_str(), path.c_str()) != 0)) {
    unlink(temporary.c_str());
  }
}

CacheUsage cacheUsage() {
  CacheUsage usage;
  for (const Entry& entry : allEntries()) {
    ++usage.entries;
    usage.bytes += entry.bytes;
  }
  return usage;
}

bool clearCache() {
  bool isClear = true;
  for (const fs::directory_entry& folder : sourceFolders()) {
    std::error_code error;
    fs::remove_all(folder, error);
    isClear &= !error;
  }
  for (const Entry& entry : allEntries()) {
    isClear &= unlink(entry.path.c_str()) == 0 || errno == ENOENT;
    rmdir(entry.path.parent_path().c_str());
  }
  return isClear;
}

std::string digestOf(std::string_view bytes) {
  XXH128_canonical_t hash;
  XXH128_canonicalFromHash(&hash, XXH3_128bits(bytes.data(), bytes.size()));
  return hexadecimal(hash.digest);
}

}  // namespace weft::platform
