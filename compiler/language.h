#pragma once

// Facts about the kernel language that the runtime needs too.

#include <array>
#include <cstddef>
#include <string_view>

namespace weft::compiler {

/// Those that a kernel may require.
inline constexpr std::array<size_t, 4> kSubGroupSizes{8, 16, 32, 64};

/// The kernel that constructs a C++ program's variables, if it has any that need it. The name is Clang's.
inline constexpr std::string_view kConstructorKernel = "_GLOBAL__sub_I_program.cl";

/// A block that can be enqueued is a kernel, which the host does not see. Its name is this and its number. It takes the
/// address of the block's literal, and then the local pointers.
inline constexpr std::string_view kBlockKernelPrefix = "__block.";

}  // namespace weft::compiler
