#pragma once

#include <string_view>

namespace weft::compiler {

/// Is given the text of each call of `printf`, on the work-item's thread and stack. Returns whether it was printed.
using Printer = bool (*)(std::string_view text);

/// Call before any kernel runs.
void setPrinter(Printer printer);

}  // namespace weft::compiler
