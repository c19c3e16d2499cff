#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// On a CPU with mask registers, negates the comparisons that a mask is made of instead of the mask. A comparison can
/// take a mask for nothing, so `and` is free there where `or` and `not` are not.
///
///   !(a >= n || b >= m)    =>    a < n && b < m
void foldNegations(Function& function);

}  // namespace weft::compiler
