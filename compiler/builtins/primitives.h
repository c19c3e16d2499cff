// The operations that the built-in library is written on, in OpenCL C. The compiler gives them their meaning for each
// form of kernel; see compiler/ir/primitives.h.

#pragma once

#define WEFT_QUERY __attribute__((const, nothrow))
#define WEFT_COLLECTIVE __attribute__((convergent, nothrow))

// `axis` must be a literal 0, 1 or 2.
WEFT_QUERY ulong __weft_global_id(uint axis);
WEFT_QUERY ulong __weft_local_id(uint axis);
WEFT_QUERY ulong __weft_group_id(uint axis);
WEFT_QUERY ulong __weft_global_size(uint axis);
WEFT_QUERY ulong __weft_global_offset(uint axis);
WEFT_QUERY ulong __weft_local_size(uint axis);
WEFT_QUERY ulong __weft_enqueued_local_size(uint axis);
WEFT_QUERY ulong __weft_group_count(uint axis);
WEFT_QUERY uint __weft_dimensions(void);

// Whether `fma` is one instruction. It is a constant by the time code is generated.
WEFT_QUERY bool __weft_has_fma(void);
/// Whether `ldexp` is one instruction.
WEFT_QUERY bool __weft_has_scaling(void);

// Whether an address, as an integer, is in local or in private memory.
WEFT_QUERY bool __weft_is_local(ulong address);
WEFT_QUERY bool __weft_is_private(ulong address);

WEFT_COLLECTIVE void __weft_barrier(void);

// Local memory for work-group collectives: one `ulong` for each work-item of the group.
WEFT_QUERY local ulong* __weft_group_scratch(void);

// A sub-group is a run of this many consecutive linear local ids; the last of a group may be shorter.
WEFT_QUERY uint __weft_max_sub_group_size(void);

// These act on the work-items of the sub-group that reach the call together.
WEFT_COLLECTIVE void __weft_sub_group_barrier(void);
// A bit for each of them whose `predicate` is true.
WEFT_COLLECTIVE ulong __weft_sub_group_ballot(bool predicate);
// The `value` of the one at `position`, which is taken modulo the largest size; unspecified if it is not among them.
WEFT_COLLECTIVE uint __weft_sub_group_shuffle(uint value, uint position);
