#pragma once

// The public functions of native.h, for any target and on the caller's stack.

#include "compiler/driver/runner.h"
#include "compiler/object_cache.h"

namespace weft::compiler {

std::string runPipeline(const Program& program, const KernelSignature& signature, const Variant& variant,
                        const Target& target, const Observer& observer, const ObjectCache& cache = {});

Work estimateWork(const Program& program, const KernelSignature& signature, const Variant& variant,
                  const Target& target);

}  // namespace weft::compiler
