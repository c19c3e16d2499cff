#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/native.h"

namespace weft::platform {

/// What the compiler makes of each kernel of `source`, or of the one named `kernel`, once it is hot. Assumes a launch
/// with distinct buffers and no offset. Throws if the source does not build or has no such kernel.
std::string explainSource(std::string_view fileName, std::string_view source, const std::string& options,
                          std::string_view kernel, std::optional<Size3> localSize, compiler::Listings listings);

}  // namespace weft::platform
