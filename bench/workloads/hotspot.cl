// Heat on a chip. A group advances its tile by several steps in local memory; the valid part shrinks by one cell on
// each side per step, so tiles overlap.

#define TILE 16

kernel void hotspot(global float* result, global const float* temperature, global const float* power, int side,
                    int steps, float conductance, float loss, float ambient) {
  local float current[TILE][TILE];
  local float next[TILE][TILE];
  local float heat[TILE][TILE];
  const int lx = get_local_id(0);
  const int ly = get_local_id(1);
  const int x = get_group_id(0) * (TILE - 2 * steps) - steps + lx;
  const int y = get_group_id(1) * (TILE - 2 * steps) - steps + ly;
  const bool onChip = x >= 0 && x < side && y >= 0 && y < side;

  if (onChip) {
    current[ly][lx] = temperature[y * side + x];
    heat[ly][lx] = power[y * side + x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int north = y > 0 ? ly - 1 : ly;
  const int south = y < side - 1 ? ly + 1 : ly;
  const int west = x > 0 ? lx - 1 : lx;
  const int east = x < side - 1 ? lx + 1 : lx;

  bool computed = false;
  for (int step = 0; step < steps; ++step) {
    computed = false;
    if (onChip && lx > step && lx < TILE - 1 - step && ly > step && ly < TILE - 1 - step) {
      computed = true;
      const float own = current[ly][lx];
      const float around = current[north][lx] + current[south][lx] + current[ly][west] + current[ly][east];
      next[ly][lx] = own + heat[ly][lx] + conductance * (around - 4.0f * own) + loss * (ambient - own);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (step == steps - 1) {
      break;
    }
    if (computed) {
      current[ly][lx] = next[ly][lx];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (computed) {
    result[y * side + x] = next[ly][lx];
  }
}
