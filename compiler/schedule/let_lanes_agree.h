#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// For each loop that walks from node to node of some structure: whether its lanes wait for each other.
Changed chooseAgreement(Kernel& kernel, Analyses& analyses);

/// Runs first the lanes that are at one node, which is then loaded once and not gathered. The deepest stack goes first,
/// so neighbouring rays walk a tree as a packet does. Where too few lanes agree, all go on.
///
///   while (top) { n = stack[--top]; ... }    =>    while (top) { n = stack[top - 1]; if (agree(n)) { --top; ... } }
Changed letLanesAgree(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
