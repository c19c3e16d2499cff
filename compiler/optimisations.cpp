#include "compiler/optimisations.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace weft::compiler {

namespace {

// In the order of `Optimisation`.
constexpr auto kNames = std::to_array<std::string_view>({
    "aliasing",         // Accesses to distinct buffers may be reordered and kept in registers.
    "all-lanes",        // Code under a divergent branch has an unmasked copy for when every lane takes it.
    "chains",           // More sums than there are registers are worked through a few at a time.
    "constants",        // Scalar arguments, samplers and image formats become constants.
    "copies",           // A bundle holds several vectors.
    "guesses",          // Bounds checks, clamps and divisions are assumed to treat a bundle alike, subject to a test.
    "interleave",       // Private arrays are laid out with the work-items' elements side by side.
    "lane-axis",        // Lanes run along the axis on which memory is adjacent, be it y or z.
    "local-atomics",    // Atomics on local memory are plain operations.
    "lock-step",        // A group steps through a loop together.
    "merge-groups",     // Neighbouring groups run as one block.
    "neighbours",       // A work-item's accesses to neighbouring places are one access.
    "prefetch",         // What later work-items, or the next pass of a group, will touch is fetched early.
    "row-walks",        // A loop along a row of each work-item's own is unrolled, so that its accesses have neighbours.
    "rows",             // A bundle spans several rows.
    "skip-blocks",      // Code that no lane enters is jumped over.
    "sub-group-lanes",  // A sub-group is lanes of one vector, and exchanges values without memory.
    "unroll",           // Short loops are unrolled, so that private arrays become values.
    "whole-vectors",    // OpenCL vectors whose components are treated alike are not transposed.
    "within-item",      // A work-item that runs alone has its own loops and vectors vectorized.
});

}  // namespace

std::vector<std::string> optimisationNames() { return {kNames.begin(), kNames.end()}; }

bool isEnabled(Optimisation optimisation, const CodeOptions& options) {
  return std::ranges::find(options.disabled, kNames[static_cast<size_t>(optimisation)]) == options.disabled.end();
}

}  // namespace weft::compiler
