#pragma once

#include <string>

#include "compiler/native.h"

namespace weft::platform {

/// For `WEFT_LOG=explain`: logs what the compiler makes of a variant, or only `title` if that says nothing new.
void logAccount(const std::string& title, const compiler::Program& program, const compiler::KernelSignature& kernel,
                const compiler::Variant& variant);

}  // namespace weft::platform
