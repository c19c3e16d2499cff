#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// A rough price of one instruction once it is widened. Only comparisons between prices mean anything.
struct Cost {
  double operations = 0;        ///< Of which a core starts about `kOperationsPerCycle`.
  double latency = 0;           ///< In cycles.
  double sharedOperations = 0;  ///< Besides, once for all the vectors of a bundle.
};

/// For one vector of `lanes` work-items, or for one scalar if that is all it needs.
Cost costOf(const Instruction& instruction, const Shapes& shapes, unsigned lanes, const Target& target);

/// For a work-item that is run alone.
double scalarOperationsOf(const Instruction& instruction);
double scalarLatencyOf(const Instruction& instruction);

/// Whether `instruction` is done once for a row of a bundle, rather than once for each of the row's vectors.
bool staysScalar(const Instruction& instruction, const Shapes& shapes);

/// How many registers `lanes` values of `type` fill.
unsigned registersFor(Type* type, unsigned lanes, const Target& target);

/// How often `block` probably runs for each time that its function does.
double frequencyOf(const BasicBlock* block, const Flow& flow);

}  // namespace weft::compiler
