#include "bench/framework/workload.h"
#include "bench/probes/probes.h"

namespace weft::bench {
namespace {

template <bool WaitForEach>
void tick(Job& job) {
  const int launches = job.sized(100, 2000);
  const auto count = job.inout(Ints{0});
  job.expect({count}, {}, [&] { return Ints{launches}; });
  job.setOperationsPerRun(launches);
  job.measure([&] {
    for (int launch = 0; launch < launches; ++launch) {
      job.launch("tick", 1, 1, {count});
      if (WaitForEach) {
        job.finish();
      }
    }
  });
}

void stir(Job& job) {
  constexpr int kItems = 16384;
  constexpr int kSteps = 32;
  const int launches = job.sized(10, 500);
  const Words seeds = job.random(kItems, 0U, UINT32_MAX);
  const auto from = job.input(seeds);
  const auto to = job.output<uint32_t>(kItems);
  job.expect({to}, {}, [&] {
    Words values = seeds;
    for (int step = 0; step < kSteps; ++step) {
      std::ranges::transform(values, values.begin(),
                             [](uint32_t value) { return (value ^ value >> 15) * 0x2c1b3c6dU; });
    }
    return values;
  });
  job.setOperationsPerRun(launches);
  job.measure([&] {
    for (int launch = 0; launch < launches; ++launch) {
      job.launch("stir", kItems, 64, {to, from, kSteps});
      job.finish();
    }
  });
}

const Registration kLatency({"launch-latency", "enqueue and clFinish of a tiny kernel", tick<true>, Section::Overhead,
                             "launches.cl"});
const Registration kStream({"launch-stream", "one tiny kernel among many on a queue", tick<false>, Section::Overhead,
                            "launches.cl"});
const Registration kShared({"launch-shared", "enqueue and clFinish of a kernel just long enough to share", stir,
                            Section::Overhead, "launches.cl"});
/// It has no host code, since it must come before any.
const Registration kListing({kListingProbe, "loading the driver and finding its device", nullptr, Section::Overhead});

}  // namespace
}  // namespace weft::bench
