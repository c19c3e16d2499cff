#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int groups = job.sized(2, 64);
  const int share = job.sized(2048, 1 << 17);
  const Words data = job.random(groups * share, 0U, 255U);
  const auto values = job.input(data);
  const auto sums = job.output<uint32_t>(groups);
  const auto scanned = job.output<uint32_t>(data.size());
  job.expect({scanned}, {}, [&] {
    Words expected(data.size());
    std::inclusive_scan(data.begin(), data.end(), expected.begin());
    return expected;
  });
  job.setWork({.bytes = 12.0 * data.size()});
  job.measure([&] {
    job.launch("sumShares", groups * 256, 256, {sums, values, share});
    job.launch("scanSums", 256, 256, {sums, groups});
    job.launch("scanShares", groups * 256, 256, {scanned, values, sums, share});
  });
}

const Registration kRegistration({"scan", "SHOC: a prefix sum with two barriers per step in local memory", host});

}  // namespace
}  // namespace weft::bench
