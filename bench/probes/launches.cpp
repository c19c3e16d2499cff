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

const Registration kLatency({"launch-latency", "enqueue and clFinish of a tiny kernel", tick<true>, Section::Overhead,
                             "launches.cl"});
const Registration kStream({"launch-stream", "one tiny kernel among many on a queue", tick<false>, Section::Overhead,
                            "launches.cl"});
/// It has no host code, since it must come before any.
const Registration kListing({kListingProbe, "loading the driver and finding its device", nullptr, Section::Overhead});

}  // namespace
}  // namespace weft::bench
