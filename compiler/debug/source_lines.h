#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

#include <map>

#include "compiler/ir/basics.h"
#include "compiler/sources.h"

namespace weft::compiler {

/// Null if the program was built without line tables, or no line made `instruction`.
const llvm::DILocation* placeOf(const Instruction& instruction);

/// Finds the files that places are in.
class SourceLines {
 public:
  /// A text that is in no file is saved below `folder`.
  explicit SourceLines(std::string folder) : folder_(std::move(folder)) {}

  Source& sourceOf(const llvm::DIFile& file);
  SourceLine lineOf(const llvm::DILocation& place) {
    return sourceOf(*place.getFile()).locate(place.getLine(), folder_);
  }

  /// Such as "sum.cl:12:5".
  std::string describe(const llvm::DILocation& place);

 private:
  std::string folder_;
  std::map<const llvm::DIFile*, Source> sources_;
};

}  // namespace weft::compiler
