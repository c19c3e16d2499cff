#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr uint32_t kSeed = 2024;
constexpr int kDartBytes = 8;

int scoreOf(uint32_t bits) {
  for (int round = 0; round < 2; ++round) {
    bits = (bits ^ bits >> 16) * 0x45d9f3bU;
  }
  bits ^= bits >> 16;
  const int x = bits & 0x7fff;
  const int y = bits >> 17;
  return std::max(0, 1024 - ((x * x + y * y) >> 20));
}

void host(Job& job) {
  const int count = job.sized(1024, 1 << 21);
  const Memory thrown = job.pipe(kDartBytes, count);
  const Memory hits = job.pipe(kDartBytes, count);
  const auto hitCount = job.output<int>(1);
  const auto scores = job.inout(Ints(count));
  job.expect({scores}, {}, [&] {
    Ints expected(count);
    for (int dart = 0; dart < count; ++dart) {
      expected[dart] = scoreOf(kSeed + dart);
    }
    return expected;
  });
  job.measure([&] {
    job.launch("throwDarts", count, 256, {thrown, kSeed});
    job.launch("keepHits", count, 256, {thrown, hits});
    job.launch("countHits", 1, 1, {hits, hitCount});
    job.launch("score", count, 256, {hits, hitCount, scores});
  });
}

const Registration kRegistration({"dart-pipeline",
                                  "Monte Carlo: three stages joined by pipes, with and without reservations", host,
                                  Section::Application});

}  // namespace
}  // namespace weft::bench
