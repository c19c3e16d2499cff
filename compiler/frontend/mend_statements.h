#pragma once

#include <clang/AST/Decl.h>

namespace weft::compiler {

/// Rewrites the body of a function or the initializer of a variable, before Clang makes code of it:
///
/// - A loop with a `continue` gets an increment, so that it has a block after all of its body. `keepExitsInLoops` takes
///   that for its end.
///
///     while (c) { ... }    =>    for (; c; 0) { ... }
///
/// - A subscript of a swizzle becomes one of the vector. In a store, Clang would take the components for neighbours.
///
///     v.wy[j]    =>    v[{3, 1}[j]]
///
/// - Half of three selected components is selected from the vector itself. Clang would crash.
///
///     v.zyx.hi    =>    v.xx
///
/// - A constant that does not fit the `char` or `short` that it is converted to wraps, as any other value does. Clang
///   would saturate it wherever it works out the result itself.
///
///     (uchar)300.0f    =>    (uchar)44.0f
///
/// - A zero that is compared with a queue becomes the null queue. Clang would take it for a pointer, and crash.
void mendStatements(clang::Decl& declaration);

}  // namespace weft::compiler
