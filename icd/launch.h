#pragma once

#include "icd/enqueue.h"

namespace weft::icd {

/// Checks a launch. Returns null if it has no work-items.
std::unique_ptr<Work> prepareLaunch(const Queue& queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                                    const size_t* globalSize, const size_t* localSize);

}  // namespace weft::icd
