// A damaged file in the cache is a miss. A value with any bytes, as if its checksum were right, is either
// refused or fit for use, whichever kind of entry it is taken for.

#include <filesystem>
#include <fstream>

#include "compiler/schedule.h"
#include "fuzz/fuzzer.h"
#include "platform/code/build_entry.h"
#include "platform/code/disk_cache.h"
#include "platform/code/ledger.h"
#include "platform/settings.h"

namespace weft::fuzz {
namespace {

using namespace platform;
namespace fs = std::filesystem;

constexpr std::string_view kKey = "key";
constexpr std::string_view kValue = "value";

const compiler::Program& program() {
  static const compiler::Program kProgram =
      compiler::build("kernel void a() {} kernel void b(global int* to, int n, image2d_t from, local int* room) {}", "")
          .program;
  return kProgram;
}

fs::path writeOnlyEntry() {
  clearCache();
  writeCache(kKey, kValue);
  expect(readCache(kKey) == kValue, "the cache can be written");
  return *fs::directory_iterator(*fs::directory_iterator(settings().cacheFolder));
}

void tryAsFile(std::string_view input) {
  static const fs::path kEntry = writeOnlyEntry();
  // Truncating first would make some file systems wait for the disk.
  std::fstream(kEntry, std::ios::in | std::ios::out | std::ios::binary) << input;
  fs::resize_file(kEntry, input.size());
  // libFuzzer can learn a checksum from the comparison.
  if (const std::optional<std::string> value = readCache(kKey)) {
    writeCache(kKey, *value);
    std::ifstream written(kEntry, std::ios::binary);
    expect(std::string(std::istreambuf_iterator(written), {}) == input, "only what could have been written is read");
  }
}

void tryAsLedger(std::string_view input) {
  const Ledger ledger = parseLedger(input, program());
  for (const compiler::KernelSignature& kernel : program().kernels) {
    const auto found = ledger.find(kernel.name);
    for (const Recipe& recipe : found != ledger.end() ? found->second.recipes : std::vector<Recipe>()) {
      expect(recipe.assumptionsFor(kernel).holdFor(recipe.facts), "a variant suits the launch that it was made for");
      FactHistory history;
      history.observe(Facts(kernel.arguments.size()));
      history.compareWith(recipe);
    }
  }
}

/// It is what the entry of a tuned variant holds.
void tryAsSchedule(std::string_view input) {
  accepts(compiler::Error::Cause::Options, [&] {
    const compiler::Schedule schedule = compiler::Schedule::parse(input);
    expect(compiler::Schedule::parse(schedule.text()) == schedule, "a schedule's text means the same");
  });
}

}  // namespace

std::vector<std::string> seeds() {
  Ledger ledger;
  for (const compiler::KernelSignature& kernel : program().kernels) {
    for (const auto depth : {Assumptions::Depth::Cheap, Assumptions::Depth::Values}) {
      ledger[kernel.name].recipes.push_back({Facts(kernel.arguments.size()), depth});
    }
  }
  compiler::BuildResult built{.program = program(), .log = "a warning", .consultedFiles = {{"a.h", "digest"}}};
  built.program.bitcode.resize(4);
  return {formatLedger("digest", ledger), formatBuild(built),
          "axes=yx merge=0 loop1.strip=8 fixed.unroll=0 graph.pack=0 region.bundle=2x2x1 region2.call=1"};
}

void tryInput(std::string_view input) {
  tryAsFile(input);
  tryAsLedger(input);
  tryAsSchedule(input);
  if (const std::optional<compiler::BuildResult> built = parseBuild(input)) {
    expect(formatBuild(*built) == input, "nothing of a build is lost");
  }
}

}  // namespace weft::fuzz
