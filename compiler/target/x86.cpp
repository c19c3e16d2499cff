#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include "compiler/target/architecture.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Microcode that guards against gather data sampling makes a gather of any width as slow as a dozen loads.
bool hasSlowGathers(StringRef cpu) {
  return cpu.starts_with("skylake") || cpu.starts_with("icelake") ||
         is_contained({"cascadelake", "cooperlake", "tigerlake", "rocketlake"}, cpu);
}

void describeVectors(Features& features, Target& target) {
  target.hasFma = features.contains("fma");
  target.makesNegativeNans = true;
  target.sumDistances = Intrinsic::x86_sse2_psad_bw;
  target.dotShorts = Intrinsic::x86_sse2_pmadd_wd;
  features.erase("sse4a");  // It has no AVX encoding, and among AVX code each use stalls for a hundred cycles.
  if (features.contains("avx2")) {
    target.vectorBits = 256;
    target.fewestGatherLanes = hasSlowGathers(target.tuneCpu) ? 16 : 4;
    target.narrowestMaskedAccess = 32;
    target.permuteOne = Intrinsic::x86_avx2_permd;
    target.sumDistances = Intrinsic::x86_avx2_psad_bw;
    target.dotShorts = Intrinsic::x86_avx2_pmadd_wd;
    features.insert("fast-gather");  // The vectorizer decides when to gather; LLVM is not to undo it.
  }
  if (features.contains("avx512bw") && features.contains("avx512vl")) {
    target.vectorBits = 512;
    target.vectorRegisters = 32;
    target.hasMaskRegisters = true;
    target.hasScaling = true;
    target.narrowestMaskedAccess = 8;
    target.permuteOne = Intrinsic::x86_avx512_permvar_si_512;
    target.permuteTwo = Intrinsic::x86_avx512_vpermi2var_d_512;
    target.sumDistances = Intrinsic::x86_avx512_psad_bw_512;
    target.dotShorts = Intrinsic::x86_avx512_pmaddw_d_512;
  }
}

}  // namespace

Architecture x86() {
  return {.triple = "x86_64-unknown-linux-gnu",
          .baseCpu = "x86-64",
          .levels = {{"x86-64", {"sse", "sse2"}},
                     {"x86-64-v2", {"cx16", "popcnt", "sahf", "sse3", "ssse3", "sse4.1", "sse4.2"}},
                     {"x86-64-v3", {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"}},
                     {"x86-64-v4", {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}}},
          .dropWhatImplies = [](StringRef absent,
                                StringMap<bool>& features) { X86::updateImpliedFeatures(absent, false, features); },
          .describeVectors = describeVectors};
}

}  // namespace weft::compiler
