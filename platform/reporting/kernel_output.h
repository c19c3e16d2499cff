#pragma once

// What kernels print, on its way to standard output.

#include <string_view>

namespace weft::platform {

/// Takes the text of one `printf`, which is never mixed with another's. Returns false if output was lost.
bool printKernelOutput(std::string_view text);

void flushKernelOutput();

}  // namespace weft::platform
