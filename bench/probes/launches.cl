// As little as a kernel can do and still show that it ran.

kernel void tick(global int* count) { *count += 1; }

// Some tens of microseconds.
kernel void stir(global uint* to, global const uint* from, int steps) {
  uint value = from[get_global_id(0)];
  for (int step = 0; step < steps; ++step) {
    value = (value ^ value >> 15) * 0x2c1b3c6dU;
  }
  to[get_global_id(0)] = value;
}
