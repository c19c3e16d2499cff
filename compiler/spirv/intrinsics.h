#pragma once

#include "compiler/spirv/reader.h"

namespace weft::compiler::spirv {

/// DPC++ leaves the LLVM intrinsics that SPIR-V has no instruction for as imports, such as "llvm.atan2.f64". This gives
/// `function` the meaning of one, or throws `Unsupported`.
void defineAsIntrinsic(Reader& reader, Function& function, llvm::StringRef name);

}  // namespace weft::compiler::spirv
