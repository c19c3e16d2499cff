#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "compiler/native.h"

namespace weft::compiler {

/// Is given a key that covers all that an object file depends on. It returns one that it has kept, or that of `emit`.
using ObjectCache = std::function<std::string(std::string_view key, const std::function<std::string()>& emit)>;

/// `generateCode`, which asks `cache` before it starts LLVM's code generator.
std::string generateCode(const Program& program, const KernelSignature& kernel, const Variant& variant,
                         const ObjectCache& cache);

}  // namespace weft::compiler
