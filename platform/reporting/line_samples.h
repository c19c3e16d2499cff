#pragma once

// From the addresses that `Sampling` finds to the source lines that `weft profile` shows.

#include <span>
#include <string_view>

#include "compiler/native.h"

namespace weft::platform {

/// Notes which lines `kernel` was made of. `code` is what it was loaded from.
void mapLines(const compiler::NativeKernel& kernel, std::string_view code);

/// The code that they are in must still be loaded.
void countSamples(std::string_view kernel, std::span<const uintptr_t> addresses);

}  // namespace weft::platform
