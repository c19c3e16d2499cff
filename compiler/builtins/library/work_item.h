#pragma once

#include "prelude.h"

INLINE uint localLinearId() {
  return uint((__weft_local_id(2) * __weft_local_size(1) + __weft_local_id(1)) * __weft_local_size(0) +
              __weft_local_id(0));
}

INLINE uint localLinearSize() { return uint(__weft_local_size(0) * __weft_local_size(1) * __weft_local_size(2)); }

INLINE bool isFirstInGroup() { return (__weft_local_id(0) | __weft_local_id(1) | __weft_local_id(2)) == 0; }
