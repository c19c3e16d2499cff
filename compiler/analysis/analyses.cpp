#include "compiler/analysis/analyses.h"

namespace weft::compiler {

const Flow& Analyses::flow(Function& function) { return flows_.try_emplace(&function, function).first->second; }

const Shapes& Analyses::shapes(Function& function, const Extent& extent) {
  return shapes_.try_emplace({&function, extent}, flow(function), extent).first->second;
}

void Analyses::drop(Changed changed) {
  if (changed != Changed::Nothing) {
    shapes_.clear();
  }
  if (changed == Changed::ControlFlow) {
    flows_.clear();
  }
}

}  // namespace weft::compiler
