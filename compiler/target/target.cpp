#include "compiler/target/target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>

#include "compiler/native.h"
#include "compiler/target/architecture.h"

namespace weft::compiler {

using namespace llvm;

namespace {

#if defined(__x86_64__)
constexpr auto kHost = x86;
#elif defined(__aarch64__)
constexpr auto kHost = arm;
#else
#error "Weft has no description of this architecture"
#endif

Features featuresUpTo(const std::string& name, Architecture architecture) {
  Features features;
  for (Level& level : architecture.levels) {
    features.merge(level.added);
    if (name == level.name) {
      break;
    }
  }
  return features;
}

Features findHostFeatures() {
  const StringMap<bool> reported = sys::getHostCPUFeatures();
  const Architecture host = kHost();
  StringMap<bool> usable = reported;
  for (const auto& [name, isPresent] : reported) {
    if (!isPresent) {
      host.dropWhatImplies(name, usable);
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

Target describe(const Architecture& architecture, Features features, std::string tuneCpu) {
  Target target{.triple = architecture.triple, .baseCpu = architecture.baseCpu, .tuneCpu = std::move(tuneCpu)};
  architecture.describeVectors(features, target);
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
    const Features allowed = featuresUpTo(options.cpu, kHost());
    std::erase_if(features, [&](const std::string& name) { return !allowed.contains(name); });
  }
  return describe(kHost(), std::move(features), kHostName);
}

std::optional<Target> targetOfLevel(const std::string& level) {
  for (const Architecture& architecture : {x86(), arm()}) {
    if (any_of(architecture.levels, [&](const Level& each) { return each.name == level; })) {
      return describe(architecture, featuresUpTo(level, architecture), "generic");
    }
  }
  return std::nullopt;
}

std::vector<std::string> cpuLevels() {
  std::vector<std::string> names;
  for (const Level& level : kHost().levels) {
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
