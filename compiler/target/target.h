#pragma once

#include <string>

#include "compiler/variant.h"

namespace weft::compiler {

/// No CPU that Weft runs on has smaller pages.
inline constexpr uint64_t kPageBytes = 4096;

/// All that the compiler knows of the CPU. No pass names an architecture.
struct Target {
  std::string triple;
  std::string baseCpu;   ///< The oldest of its architecture: instructions come from `features`, never from a name.
  std::string tuneCpu;   ///< Affects only the order and choice of instructions.
  std::string features;  ///< In LLVM's form, such as "+avx2,+fma".
  unsigned vectorBits = 128;
  unsigned vectorRegisters = 16;
  bool hasFma = false;
  bool hasScaling = false;             ///< By a power of two, in one instruction.
  bool hasWeakMemoryOrder = false;     ///< Weaker than the total store order of x86-64.
  bool conversionsSaturate = false;    ///< Those from floating-point numbers to integers.
  bool makesNegativeNans = false;      ///< From operands that are numbers, such as two opposite infinities.
  bool hasMaskRegisters = false;       ///< Otherwise a mask is an ordinary vector.
  unsigned fewestGatherLanes = 0;      ///< That make a gather instruction worth its fixed cost, or 0 if there is none.
  unsigned narrowestMaskedAccess = 0;  ///< In bits of one element, or 0 if loads and stores cannot be masked.

  // LLVM's intrinsics on whole registers, or 0 where the CPU has no such instruction.
  unsigned permuteOne = 0;    ///< (words, indices)
  unsigned permuteTwo = 0;    ///< (low words, indices, high words)
  unsigned sumDistances = 0;  ///< Of bytes, eight at a time.
  unsigned dotShorts = 0;     ///< Two at a time.

  bool gainsByGather(unsigned lanes, unsigned laneBits) const {
    return fewestGatherLanes != 0 && lanes >= fewestGatherLanes && vectorBits / laneBits >= fewestGatherLanes;
  }

  bool canMaskAccess(unsigned elementBits) const {
    return narrowestMaskedAccess != 0 && elementBits >= narrowestMaskedAccess;
  }
};

/// This machine's CPU, capped at `options.cpu`.
Target hostTarget(const CodeOptions& options);

/// A CPU of one level of any architecture, whatever this machine has.
std::optional<Target> targetOfLevel(const std::string& level);

}  // namespace weft::compiler
