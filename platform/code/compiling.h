#pragma once

// The compiler's slow steps, by way of the disk cache, the log and the timeline.

#include <chrono>
#include <span>
#include <string>

#include "compiler/native.h"
#include "compiler/spirv.h"

namespace weft::platform {

/// Makes `fork` wait for as long as it lives, since the child could not use a compiler whose locks were held.
class Compiling {
 public:
  Compiling();
  Compiling(const Compiling&) = delete;
  Compiling& operator=(const Compiling&) = delete;
  ~Compiling();
};

void guardCompilesAgainstFork();

/// Code from the disk cache says nothing of what a compile costs.
inline constexpr std::chrono::steady_clock::duration kLeastCompileTime = std::chrono::milliseconds(5);

// Call these while a `Compiling` lives.
compiler::BuildResult buildSource(std::string_view source, std::string_view options);
compiler::BuildResult compileSource(std::string_view source, std::string_view options,
                                    std::span<const compiler::Header> headers);
compiler::BuildResult translateSpirv(compiler::Program::Kind kind, std::string_view module,
                                     const compiler::Specializations& specializations, std::string_view options);
compiler::BuildResult linkPrograms(std::span<const compiler::Program* const> inputs, std::string_view options);
std::string generateCode(const compiler::Program& program, std::string_view programDigest,
                         const compiler::KernelSignature& kernel, const compiler::Variant& variant);
compiler::Work estimateWork(const compiler::Program& program, std::string_view programDigest,
                            const compiler::KernelSignature& kernel, const compiler::Variant& variant);

/// Whether `generateCode` would only have to read it.
bool isCodeCached(std::string_view programDigest, const compiler::KernelSignature& kernel,
                  const compiler::Variant& variant);

/// How far the search for a variant's best schedule has got.
struct TuningProgress {
  std::string schedule;
  uint64_t tried = 0;  ///< Of its alternatives.
};
TuningProgress recallTuning(std::string_view programDigest, const compiler::KernelSignature& kernel,
                            const compiler::Variant& variant);
void rememberTuning(std::string_view programDigest, const compiler::KernelSignature& kernel,
                    const compiler::Variant& variant, const TuningProgress& progress);

}  // namespace weft::platform
