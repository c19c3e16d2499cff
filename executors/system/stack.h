#pragma once

#include <functional>

#include "executors/system/arena.h"

namespace weft::executors {

/// Calls `work`, which must not throw, with `bytes` of `arena` as its stack.
void callOnStack(Arena& arena, size_t bytes, const std::function<void()>& work);

}  // namespace weft::executors
