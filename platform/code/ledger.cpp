#include "platform/code/ledger.h"

#include "platform/code/disk_cache.h"
#include "platform/code/record.h"

namespace weft::platform {

namespace {

constexpr std::string_view kKind = "ledger";

std::string keyOf(std::string_view programDigest) { return (Record() << "program" << programDigest).bytes(); }

std::optional<Recipe> readRecipe(RecordReader& reader, const compiler::KernelSignature& kernel) {
  const uint64_t argumentCount = reader.nextNumber();
  const uint64_t depth = reader.nextNumber();
  if (argumentCount != kernel.arguments.size() || depth > static_cast<uint64_t>(Assumptions::Depth::Contents)) {
    return std::nullopt;
  }
  Recipe recipe{Facts(argumentCount), static_cast<Assumptions::Depth>(depth)};
  for (uint64_t& word : recipe.facts.words) {
    word = reader.nextNumber();
    recipe.isUnsteady.push_back(reader.nextNumber() != 0);
  }
  return reader.isCutShort() ? std::nullopt : std::optional(std::move(recipe));
}

}  // namespace

Ledger parseLedger(std::string_view entry, const compiler::Program& program) {
  RecordReader reader(entry);
  reader.next();
  Ledger ledger;
  while (!reader.isAtEnd()) {
    const auto kernel = std::ranges::find(program.kernels, reader.next(), &compiler::KernelSignature::name);
    if (kernel == program.kernels.end()) {
      return {};
    }
    Lesson& lesson = ledger[kernel->name];
    lesson.lost = Clock::duration(reader.nextNumber());
    lesson.needed = Clock::duration(reader.nextNumber());
    for (uint64_t count = reader.nextNumber(); count > 0; --count) {
      std::optional<Recipe> recipe = readRecipe(reader, *kernel);
      if (!recipe) {
        return {};
      }
      lesson.recipes.push_back(std::move(*recipe));
    }
  }
  return reader.isCutShort() ? Ledger() : ledger;
}

std::string formatLedger(std::string_view programDigest, const Ledger& ledger) {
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
  return entry.bytes();
}

Ledger readLedger(std::string_view programDigest, const compiler::Program& program) {
  return parseLedger(readCache(keyOf(programDigest), kKind).value_or(""), program);
}

void writeLedger(std::string_view programDigest, const compiler::Program& program, const Ledger& ledger) {
  if (!isInCache(keyOf(programDigest))) {
    writeCache(keyOf(programDigest), compiler::saveBinary(program));
  }
  writeCache(keyOf(programDigest), formatLedger(programDigest, ledger), kKind);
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
