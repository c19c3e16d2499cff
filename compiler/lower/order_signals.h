#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Work-groups signal each other with a `volatile` flag or an `atomic_inc` and no fence, which works on x86-64. Where
/// the target's memory order is weaker, this gives every volatile or atomic access to shared memory the order that it
/// has there: a load acquires, a store releases, and an update does both.
void orderSignals(Kernel& kernel);

}  // namespace weft::compiler
