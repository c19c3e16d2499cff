#pragma once

#include <string_view>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace weft::compiler {

/// Gives a body to every built-in that `module` calls.
///
/// Needs portable IR. Leaves the triple, calling conventions and address spaces as they are, no `target("spirv.*")`
/// type, and no undefined function but LLVM's intrinsics, those of primitives.h and those that `findHostFunction`
/// knows. A built-in's rare and long path stays a call if it is marked both `cold` and `noinline`; such a function uses
/// no primitive but those that describe the CPU, and takes and returns only scalars.
void linkBuiltins(llvm::Module& module);

/// Whether `linkBuiltins` can define this function.
bool isBuiltin(const llvm::Function& declaration);

/// The address of a function of the driver that built-ins call, such as the one behind `printf`, or null.
void* findHostFunction(std::string_view name);

}  // namespace weft::compiler
