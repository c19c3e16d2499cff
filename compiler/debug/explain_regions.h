#pragma once

#include <string>

#include "compiler/regions/choose_bundle.h"

namespace weft::compiler {

/// In a kernel author's words: which lines a region holds, how it is run, and which of its accesses are slow.
std::string explainRegion(const Kernel& kernel, unsigned number, const Flow& flow, const BundleChoice& choice);

/// The same of what holds for the whole kernel.
std::string explainKernel(const Kernel& kernel);

}  // namespace weft::compiler
