// A Feistel cipher of the DES family, on 64-bit blocks. Each round looks six bits up in each of eight boxes.

kernel void encrypt(global uint2* cipher, global const uint2* plain, constant uint (*boxes)[64], constant uint* keys,
                    int rounds) {
  uint2 block = plain[get_global_id(0)];
  for (int round = 0; round < rounds; ++round) {
    const uint mixed = block.y ^ keys[round];
    uint sum = 0;
    for (int box = 0; box < 8; ++box) {
      sum ^= boxes[box][rotate(mixed, 4U * box) & 63];
    }
    block = (uint2)(block.y, block.x ^ sum);
  }
  cipher[get_global_id(0)] = block;
}
