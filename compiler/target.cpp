#include "compiler/target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include <set>

#include "compiler/native.h"

namespace weft::compiler {

using namespace llvm;

namespace {

using Features = std::set<std::string>;

/// An instruction set, by what it adds to the level before it.
struct Level {
  const char* name;
  Features added;
};

#if defined(__x86_64__)

constexpr const char* kBaseCpu = "x86-64";

std::vector<Level> levels() {
  return {
      {"x86-64", {"sse", "sse2"}},
      {"x86-64-v2", {"cx16", "popcnt", "sahf", "sse3", "ssse3", "sse4.1", "sse4.2"}},
      {"x86-64-v3", {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"}},
      {"x86-64-v4", {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}},
  };
}

/// To LLVM a feature implies all that came before it, but a virtual CPU may show any set.
void dropWhatImplies(StringRef absent, StringMap<bool>& features) {
  X86::updateImpliedFeatures(absent, false, features);
}

/// Microcode that guards against gather data sampling makes a gather of any width as slow as a dozen loads.
bool hasSlowGathers(StringRef cpu) {
  return cpu.starts_with("skylake") || cpu.starts_with("icelake") ||
         is_contained({"cascadelake", "cooperlake", "tigerlake", "rocketlake"}, cpu);
}

void describeVectors(Features& features, Target& target) {
  target.hasFma = features.contains("fma");
  features.erase("sse4a");  // It has no AVX encoding, and among AVX code each use stalls for a hundred cycles.
  if (features.contains("avx2")) {
    target.vectorBits = 256;
    target.fewestGatherLanes = hasSlowGathers(target.tuneCpu) ? 16 : 4;
    target.narrowestMaskedAccess = 32;
    features.insert("fast-gather");  // The vectorizer decides when to gather; LLVM is not to undo it.
  }
  if (features.contains("avx512bw") && features.contains("avx512vl")) {
    target.vectorBits = 512;
    target.vectorRegisters = 32;
    target.hasMaskRegisters = true;
    target.narrowestMaskedAccess = 8;
  }
}

#elif defined(__aarch64__)

constexpr const char* kBaseCpu = "generic";

std::vector<Level> levels() { return {{"armv8-a", {"fp-armv8", "neon"}}}; }

void dropWhatImplies(StringRef /*absent*/, StringMap<bool>& /*features*/) {}

void describeVectors(Features& features, Target& target) {
  // Every pass takes a vector's length for a constant.
  std::erase_if(features, [](StringRef name) { return name.contains("sve") || name.starts_with("sme"); });
  target.hasFma = true;
  target.hasWeakMemoryOrder = true;
  target.conversionsSaturate = true;
  target.vectorRegisters = 32;
}

#else
#error "Weft has no description of this architecture"
#endif

Features featuresUpTo(const std::string& name) {
  Features features;
  for (Level& level : levels()) {
    features.merge(level.added);
    if (name == level.name) {
      break;
    }
  }
  return features;
}

Features findHostFeatures() {
  const StringMap<bool> reported = sys::getHostCPUFeatures();
  StringMap<bool> usable = reported;
  for (const auto& [name, isPresent] : reported) {
    if (!isPresent) {
      dropWhatImplies(name, usable);
    }
  }
  Features features;
  for (const auto& [name, isUsable] : usable) {
    if (isUsable) {
      features.insert(name.str());
    }
  }
  return features;
}

Target describe(Features features, std::string tuneCpu) {
  Target target{.triple = sys::getProcessTriple(), .baseCpu = kBaseCpu, .tuneCpu = std::move(tuneCpu)};
  describeVectors(features, target);
  target.features = join(map_range(features, [](const std::string& name) { return "+" + name; }), ",");
  return target;
}

}  // namespace

Target hostTarget(const CodeOptions& options) {
  // Asking the CPU is slow in a virtual machine.
  static const Features kHostFeatures = findHostFeatures();
  static const std::string kHostName = sys::getHostCPUName().str();
  Features features = kHostFeatures;
  if (!options.cpu.empty()) {
    const Features allowed = featuresUpTo(options.cpu);
    std::erase_if(features, [&](const std::string& name) { return !allowed.contains(name); });
  }
  return describe(std::move(features), kHostName);
}

Target targetOfLevel(const std::string& level) { return describe(featuresUpTo(level), "generic"); }

std::vector<std::string> cpuLevels() {
  std::vector<std::string> names;
  for (const Level& level : levels()) {
    names.emplace_back(level.name);
  }
  return names;
}

std::string targetDescription(const CodeOptions& options) {
  const Target target = hostTarget(options);
  return target.triple + " " + target.tuneCpu + " " + target.features;
}

unsigned vectorBytes(const CodeOptions& options) { return hostTarget(options).vectorBits / 8; }

bool hasFusedMultiplyAdd(const CodeOptions& options) { return hostTarget(options).hasFma; }

}  // namespace weft::compiler
