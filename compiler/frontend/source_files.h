#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/program.h"

namespace weft::compiler {

/// Folders that exist only in the compiler's view: for Clang's own header, and for those of `clCompileProgram`.
inline constexpr const char* kSystemFolder = "/<system>";
inline constexpr const char* kHeaderFolder = "/<headers>";

/// The files that one compilation sees. Each path that it tries on disk is added to `consulted`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> makeSourceFiles(std::span<const Header> headers,
                                                                std::vector<ConsultedFile>& consulted);

}  // namespace weft::compiler
