// The frame of a generated program. The host defines NAME, FUNCTIONS and STATEMENTS.

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

uint f0(uint x) { return x; }

#ifdef NAME
FUNCTIONS

kernel void NAME(global uint* out) {
  local uint shared[64];
  const uint id = get_local_id(0);
  uint x = id;
  STATEMENTS
  out[id] = x;
}
#endif
