#pragma once

#include <map>

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// What a pass has done to the code, and so which analyses still hold.
enum class Changed {
  Nothing,
  Instructions,  ///< Every block has the successors that it had.
  ControlFlow,
};

/// Makes each analysis of a function when it is first asked for, and keeps it until a pass changes the code. A pass
/// asks before it changes anything.
class Analyses {
 public:
  /// Both need normal flow.
  const Flow& flow(Function& function);
  const Shapes& shapes(Function& function, const Extent& extent);

  void drop(Changed changed);

 private:
  std::map<const Function*, Flow> flows_;
  std::map<std::pair<const Function*, Extent>, Shapes> shapes_;
};

}  // namespace weft::compiler
