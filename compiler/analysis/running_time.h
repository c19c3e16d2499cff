#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

Work countWork(Function& body);

}  // namespace weft::compiler
