#include <bit>

#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kKeysPerItem = 16;
constexpr uint32_t kHigh = 0x74666577;

using Digest = std::array<uint32_t, 4>;

std::array<uint32_t, 64> makeSines() {
  std::array<uint32_t, 64> sines{};
  for (int step = 0; step < 64; ++step) {
    sines[step] = std::abs(std::sin(step + 1)) * 0x1p32;
  }
  return sines;
}

/// Of the eight bytes of `low` and kHigh, as RFC 1321 defines it.
Digest md5(uint32_t low) {
  static const std::array<uint32_t, 64> sines = makeSines();
  constexpr std::array kShifts{7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  constexpr Digest kStart{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  const std::array<uint32_t, 16> block{low, kHigh, 0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0};
  Digest state = kStart;
#pragma GCC unroll 64
  for (int step = 0; step < 64; ++step) {
    const auto [a, b, c, d] = state;
    const int round = step / 16;
    const std::array mixed{(b & c) | (~b & d), (b & d) | (c & ~d), b ^ c ^ d, c ^ (b | ~d)};
    const std::array word{step, 5 * step + 1, 3 * step + 5, 7 * step};
    const uint32_t sum = a + mixed[round] + block[word[round] % 16] + sines[step];
    state = {d, b + std::rotl(sum, kShifts[4 * round + step % 4]), b, c};
  }
  std::ranges::transform(state, kStart, state.begin(), std::plus());
  return state;
}

void host(Job& job) {
  const int items = job.sized(512, 1 << 17);
  const uint32_t secret = items * kKeysPerItem / 3;
  const Digest digest = md5(secret);
  const auto wanted = job.input(Words(digest.begin(), digest.end()));
  const auto checksums = job.output<uint32_t>(items);
  const auto found = job.output<uint32_t>(1);
  job.expect({checksums, found}, {}, [&] {
    Words expected(items);
    for (int key = 0; key < items * kKeysPerItem; ++key) {
      const auto [a, b, c, d] = md5(key);
      expected[key / kKeysPerItem] += a ^ b ^ c ^ d;
    }
    expected.push_back(secret);
    return expected;
  });
  job.measure([&] { job.launch("searchKeys", items, 256, {found, checksums, wanted, kHigh}); });
}

const Registration kRegistration({"md5", "SHOC: a key search, with one long chain of integer operations", host});

}  // namespace
}  // namespace weft::bench
