#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/analysis/shapes.h"
#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Something that makes vector code slow, in a kernel author's words.
struct Remark {
  const llvm::DILocation* place;  ///< Null without line tables.
  std::string text;
  const char* advice;
  double share;  ///< Of the region's operations, by the cost model.
};

/// On the vectorized region that `shapes` is of, the costliest first. A line has each remark once.
std::vector<Remark> remarksOn(const Shapes& shapes, unsigned lanes, const Target& target);

/// On the functions that vectorized regions call, which work-items enter a vector at a time.
std::vector<Remark> remarksOnSubroutines(const Kernel& kernel);

/// How region `index` is run, such as "8 lanes along x: 8 work-items at once".
std::string describeBundle(const Kernel& kernel, unsigned index);

/// Such as "1 byte" or "4 bytes".
std::string countOf(uint64_t count, const std::string& noun);

}  // namespace weft::compiler
