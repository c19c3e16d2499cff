#pragma once

namespace weft::compiler {

/// At least two. Further compiles wait their turn, since each reserves half a GiB of address space.
unsigned mostCompilesAtOnce();

}  // namespace weft::compiler
