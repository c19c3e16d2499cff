#pragma once

// A folder of compiled results that many processes can share. A key may be any bytes, and counts only for this build
// of Weft. When the cache is damaged, full or unwritable, reads miss and writes are dropped.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::platform {

inline constexpr uint64_t kCacheLimitBytes = uint64_t{1} << 30;

bool isCacheEnabled();
// Entries that have a `kind`, which is a word, can be listed.
std::optional<std::string> readCache(std::string_view key, std::string_view kind = {});
void writeCache(std::string_view key, std::string_view value, std::string_view kind = {});
bool isInCache(std::string_view key);
/// Whichever build of Weft wrote them.
std::vector<std::string> readAllCached(std::string_view kind);

struct CacheUsage {
  uint64_t entries = 0;
  uint64_t bytes = 0;
};

CacheUsage cacheUsage();
/// Removes only Weft's own files. Returns false if one remains.
bool clearCache();

/// 128 bits in hexadecimal.
std::string digestOf(std::string_view bytes);

}  // namespace weft::platform
