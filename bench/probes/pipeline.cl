// The device's stage of the streaming pipeline: some rounds of hashing on each word of a frame.

kernel void scramble(global uint* frame, int rounds) {
  uint value = frame[get_global_id(0)];
  for (int round = 0; round < rounds; ++round) {
    value = (value ^ value >> 15) * 0x2c1b3c6du + 1;
  }
  frame[get_global_id(0)] = value;
}
