#pragma once

#include <llvm/ADT/STLExtras.h>

namespace weft::compiler::spirv {

/// The row of `table` for an opcode, or null.
template <class Row, size_t kRows>
const Row* findRow(const Row (&table)[kRows], uint64_t opcode) {
  const Row* found = llvm::find_if(table, [&](const Row& row) { return uint64_t(row.opcode) == opcode; });
  return found != std::end(table) ? found : nullptr;
}

}  // namespace weft::compiler::spirv
