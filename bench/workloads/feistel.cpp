#include <bit>
#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  constexpr int kRounds = 16;
  const int blocks = job.sized(1024, 1 << 18);
  const Words text = job.random(2 * blocks, 0U, UINT32_MAX);
  const Words entries = job.random(8 * 64, 0U, UINT32_MAX);
  const Words schedule = job.random(kRounds, 0U, UINT32_MAX);
  const auto plain = job.input(text);
  const auto boxes = job.input(entries);
  const auto keys = job.input(schedule);
  const auto cipher = job.output<uint32_t>(text.size());
  job.expect({cipher}, {}, [&] {
    Words expected = text;
    for (size_t left = 0; left < text.size(); left += 2) {
      for (const uint32_t key : schedule) {
        for (int box = 0; box < 8; ++box) {
          expected[left] ^= entries[64 * box + std::rotl(expected[left + 1] ^ key, 4 * box) % 64];
        }
        std::swap(expected[left], expected[left + 1]);
      }
    }
    return expected;
  });
  job.measure([&] { job.launch("encrypt", blocks, 128, {cipher, plain, boxes, keys, kRounds}); });
}

const Registration kRegistration({"feistel", "Cryptography: a block cipher whose rounds look up eight small boxes",
                                  host, Section::Application});

}  // namespace
}  // namespace weft::bench
