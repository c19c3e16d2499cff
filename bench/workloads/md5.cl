// A search for the eight-byte key with a given MD5 digest. Each work-item tries KEYS_PER_ITEM keys. It also leaves a
// checksum of their digests, so that every one of them can be checked.

#define KEYS_PER_ITEM 16

#define F(b, c, d) (((b) & (c)) | (~(b) & (d)))
#define G(b, c, d) (((b) & (d)) | ((c) & ~(d)))
#define H(b, c, d) ((b) ^ (c) ^ (d))
#define I(b, c, d) ((c) ^ ((b) | ~(d)))

#define STEP(mix, a, b, c, d, word, sine, shift) a = b + rotate(a + mix(b, c, d) + (word) + (sine), (uint)(shift))

// Four steps, from word `first` of the block in strides of `stride`.
#define STEPS(mix, first, stride, r0, r1, r2, r3, s0, s1, s2, s3)   \
  STEP(mix, a, b, c, d, block[(first) % 16], s0, r0);                \
  STEP(mix, d, a, b, c, block[((first) + (stride)) % 16], s1, r1);     \
  STEP(mix, c, d, a, b, block[((first) + 2 * (stride)) % 16], s2, r2); \
  STEP(mix, b, c, d, a, block[((first) + 3 * (stride)) % 16], s3, r3)

uint4 md5(uint low, uint high) {
  const uint block[16] = {low, high, 0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0};
  const uint4 start = (uint4)(0x67452301u, 0xefcdab89u, 0x98badcfeu, 0x10325476u);
  uint a = start.x;
  uint b = start.y;
  uint c = start.z;
  uint d = start.w;
  STEPS(F, 0, 1, 7, 12, 17, 22, 0xd76aa478u, 0xe8c7b756u, 0x242070dbu, 0xc1bdceeeu);
  STEPS(F, 4, 1, 7, 12, 17, 22, 0xf57c0fafu, 0x4787c62au, 0xa8304613u, 0xfd469501u);
  STEPS(F, 8, 1, 7, 12, 17, 22, 0x698098d8u, 0x8b44f7afu, 0xffff5bb1u, 0x895cd7beu);
  STEPS(F, 12, 1, 7, 12, 17, 22, 0x6b901122u, 0xfd987193u, 0xa679438eu, 0x49b40821u);
  STEPS(G, 1, 5, 5, 9, 14, 20, 0xf61e2562u, 0xc040b340u, 0x265e5a51u, 0xe9b6c7aau);
  STEPS(G, 5, 5, 5, 9, 14, 20, 0xd62f105du, 0x02441453u, 0xd8a1e681u, 0xe7d3fbc8u);
  STEPS(G, 9, 5, 5, 9, 14, 20, 0x21e1cde6u, 0xc33707d6u, 0xf4d50d87u, 0x455a14edu);
  STEPS(G, 13, 5, 5, 9, 14, 20, 0xa9e3e905u, 0xfcefa3f8u, 0x676f02d9u, 0x8d2a4c8au);
  STEPS(H, 5, 3, 4, 11, 16, 23, 0xfffa3942u, 0x8771f681u, 0x6d9d6122u, 0xfde5380cu);
  STEPS(H, 1, 3, 4, 11, 16, 23, 0xa4beea44u, 0x4bdecfa9u, 0xf6bb4b60u, 0xbebfbc70u);
  STEPS(H, 13, 3, 4, 11, 16, 23, 0x289b7ec6u, 0xeaa127fau, 0xd4ef3085u, 0x04881d05u);
  STEPS(H, 9, 3, 4, 11, 16, 23, 0xd9d4d039u, 0xe6db99e5u, 0x1fa27cf8u, 0xc4ac5665u);
  STEPS(I, 0, 7, 6, 10, 15, 21, 0xf4292244u, 0x432aff97u, 0xab9423a7u, 0xfc93a039u);
  STEPS(I, 12, 7, 6, 10, 15, 21, 0x655b59c3u, 0x8f0ccc92u, 0xffeff47du, 0x85845dd1u);
  STEPS(I, 8, 7, 6, 10, 15, 21, 0x6fa87e4fu, 0xfe2ce6e0u, 0xa3014314u, 0x4e0811a1u);
  STEPS(I, 4, 7, 6, 10, 15, 21, 0xf7537e82u, 0xbd3af235u, 0x2ad7d2bbu, 0xeb86d391u);
  return start + (uint4)(a, b, c, d);
}

kernel void searchKeys(global uint* found, global uint* checksums, constant uint4* wanted, uint high) {
  uint checksum = 0;
  for (int i = 0; i < KEYS_PER_ITEM; ++i) {
    const uint low = get_global_id(0) * KEYS_PER_ITEM + i;
    const uint4 digest = md5(low, high);
    if (all(digest == *wanted)) {
      *found = low;
    }
    checksum += digest.x ^ digest.y ^ digest.z ^ digest.w;
  }
  checksums[get_global_id(0)] = checksum;
}
