#pragma once

#include <functional>

namespace weft::compiler {

/// Runs `work`, which uses Clang or LLVM, so that it cannot harm the host: on a stack of its own that is deep enough,
/// in the default floating-point mode, and with LLVM's fatal errors thrown as `Error`.
void runIsolated(const std::function<void()>& work);

}  // namespace weft::compiler
