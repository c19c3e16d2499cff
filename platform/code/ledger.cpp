#include "platform/code/ledger.h"

#include "platform/code/disk_cache.h"
#include "platform/code/record.h"

namespace weft::platform {

namespace {

constexpr std::string_view kKind = "ledger";

std::string keyOf(std::string_view programDigest) { return (Record() << "program" << programDigest).bytes(); }

}  // namespace

Ledger readLedger(std::string_view programDigest) {
  const std::string entry = readCache(keyOf(programDigest), kKind).value_or("");
  RecordReader reader(entry);
  reader.next();
  Ledger ledger;
  while (!reader.isAtEnd()) {
    Lesson& lesson = ledger[std::string(reader.next())];
    lesson.lost = Clock::duration(reader.nextNumber());
    lesson.needed = Clock::duration(reader.nextNumber());
    for (uint64_t count = reader.nextNumber(); count > 0; --count) {
      Recipe& recipe = lesson.recipes.emplace_back(Recipe{.facts = Facts(reader.nextNumber())});
      recipe.depth = static_cast<Assumptions::Depth>(reader.nextNumber());
      for (uint64_t& word : recipe.facts.words) {
        word = reader.nextNumber();
        recipe.isUnsteady.push_back(reader.nextNumber() != 0);
      }
    }
  }
  return ledger;
}

void writeLedger(std::string_view programDigest, const compiler::Program& program, const Ledger& ledger) {
  Record entry;
  entry << programDigest;
  for (const auto& [name, lesson] : ledger) {
    entry << name << lesson.lost.count() << lesson.needed.count() << lesson.recipes.size();
    for (const Recipe& recipe : lesson.recipes) {
      entry << recipe.facts.words.size() - Facts::kFirstArgument << static_cast<uint64_t>(recipe.depth);
      for (size_t word = 0; word < recipe.facts.words.size(); ++word) {
        entry << recipe.facts.words[word] << (word < recipe.isUnsteady.size() && recipe.isUnsteady[word]);
      }
    }
  }
  if (!isInCache(keyOf(programDigest))) {
    writeCache(keyOf(programDigest), compiler::saveBinary(program));
  }
  writeCache(keyOf(programDigest), entry.bytes(), kKind);
}

std::vector<std::string> listLedgers() {
  std::vector<std::string> digests = readAllCached(kKind);
  for (std::string& entry : digests) {
    entry = std::string(RecordReader(entry).next());
  }
  std::ranges::sort(digests);
  digests.erase(std::ranges::unique(digests).begin(), digests.end());
  return digests;
}

std::optional<compiler::Program> programOfLedger(std::string_view programDigest) {
  const std::optional<std::string> binary = readCache(keyOf(programDigest));
  return binary ? std::optional(compiler::loadBinary(*binary)) : std::nullopt;
}

}  // namespace weft::platform
