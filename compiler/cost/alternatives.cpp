#include "compiler/native.h"

namespace weft::compiler {

std::vector<std::string> alternativeSchedules(const Variant& variant) {
  const std::string bundle = "region.bundle=" + std::to_string(vectorBytes(variant.options) / 4);
  // The model knows least of how long a gather or a branch waits, and so of how many vectors it takes to fill the wait.
  std::vector<std::string> changes = {bundle + "x4x1", bundle + "x1x1", "region.bundle=1x1x1", bundle + "x2x1"};
  if (variant.facts.localSize.value_or(Size3{})[1] > 1) {
    changes.insert(changes.end(), {bundle + "x1x4", "region.turn=0"});
  }
  changes.insert(changes.end(),
                 {"fixed.unroll=1", "region.guesses=none", "fixed.unroll=0", "loop.flatten=1", "loop.agree=0",
                  "loop.agree=12", "loop.keep=1", "loop.strip=0", "prefetch=0 loop.prefetch=0"});
  return changes;
}

}  // namespace weft::compiler
