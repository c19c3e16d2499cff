#pragma once

// The built-in library as it is embedded: an `ArchiveHeader`, its entries sorted by key, then keys and shards. A shard
// is the bitcode of all overloads of one name, so that a kernel pays only for the names that it uses.

#include <cstdint>

namespace weft::compiler {

struct ArchiveSpan {
  uint32_t offset;  ///< From the start of the archive.
  uint32_t size;
};

struct ArchiveEntry {
  ArchiveSpan key;  ///< A `Prototype::key`, which is also the function's name in the shard.
  ArchiveSpan shard;
};

struct ArchiveHeader {
  uint32_t entryCount;
};

}  // namespace weft::compiler
