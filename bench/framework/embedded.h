#pragma once

#include <string_view>

namespace weft::bench {

/// A kernel file or a part of the HTML report, by its name without folders. They are built into the program.
std::string_view embeddedFile(std::string_view name);

}  // namespace weft::bench
