#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Notes in the kernel's needs whether it loops, and whether it may loop until another group has done something.
void describeRunningTime(Kernel& kernel);

Work countWork(Function& body);

}  // namespace weft::compiler
