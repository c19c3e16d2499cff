#pragma once

#include <string>
#include <string_view>

namespace weft::compiler {

/// Puts the header of a program binary, checksum included, in front of its fields.
std::string sealBinary(std::string_view fields);

}  // namespace weft::compiler
