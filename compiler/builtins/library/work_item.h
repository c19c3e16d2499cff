#pragma once

#include "prelude.h"

INLINE uint localLinearId() {
  return uint((__weft_local_id(2) * __weft_local_size(1) + __weft_local_id(1)) * __weft_local_size(0) +
              __weft_local_id(0));
}

INLINE uint localLinearSize() { return uint(__weft_local_size(0) * __weft_local_size(1) * __weft_local_size(2)); }

/// Orders memory for other groups too, if `scope` reaches them. Only they are on other cores.
template <class Wait>
INLINE void waitWithin(memory_scope scope, Wait wait) {
  const bool reachesOtherGroups =
      scope == __OPENCL_MEMORY_SCOPE_DEVICE || scope == __OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES;
  if (reachesOtherGroups) {
    __atomic_thread_fence(__ATOMIC_RELEASE);
  }
  wait();
  if (reachesOtherGroups) {
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
  }
}

INLINE bool isFirstInGroup() { return (__weft_local_id(0) | __weft_local_id(1) | __weft_local_id(2)) == 0; }
