#pragma once

// SPIR-V to portable IR. Every function here may be called from any thread, and throws `Error`.

#include <map>

#include "compiler/program.h"

namespace weft::compiler {

/// Versions 1.0 to 1.`kLastSpirvMinorVersion` are read.
inline constexpr unsigned kLastSpirvMinorVersion = 6;

/// The bits of specialization constants, by `SpecId`.
using Specializations = std::map<uint32_t, uint64_t>;

/// The size in bytes of each specialization constant, by `SpecId`. Throws unless `module` is a header and whole
/// instructions. Any other fault is left to `translateSpirv`, which has a log.
std::map<uint32_t, size_t> inspectSpirv(std::string_view module);

/// `clBuildProgram` if `kind` is an executable, and `clCompileProgram` if it is an object.
BuildResult translateSpirv(Program::Kind kind, std::string_view module, const Specializations& specializations,
                           std::string_view options);

/// The number of sub-groups that each work-group must have, if a module has said.
std::optional<uint64_t> requiredSubGroupCount(const KernelSignature& kernel);

/// Whether `bytes` start as a SPIR-V module does.
bool looksLikeSpirv(std::string_view bytes);

/// What a module may declare. The device reports these.
std::span<const uint32_t> spirvCapabilities();
std::span<const char* const> spirvExtensions();
std::span<const char* const> spirvInstructionSets();

}  // namespace weft::compiler
