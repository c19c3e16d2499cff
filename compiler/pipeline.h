#pragma once

#include <functional>
#include <string>

#include "compiler/kernel.h"
#include "compiler/object_cache.h"

namespace weft::compiler {

/// Is shown the kernel after each stage of the pipeline.
using StageObserver = std::function<void(llvm::StringRef stage, const Kernel& kernel)>;

/// `generateCode` for any target, on the caller's stack.
std::string runPipeline(const Program& program, const KernelSignature& signature, const Variant& variant,
                        const Target& target, const StageObserver& observer, const ObjectCache& cache = {});

/// `estimateWork` likewise.
Work estimateWork(const Program& program, const KernelSignature& signature, const Variant& variant,
                  const Target& target);

}  // namespace weft::compiler
