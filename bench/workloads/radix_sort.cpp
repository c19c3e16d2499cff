#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kGroup = 128;
constexpr int kDigits = 16;

void host(Job& job) {
  const int tiles = job.sized(2, 512);
  const int bits = job.sized(8, 32);
  const Words unsorted = job.random(tiles * 4 * kGroup, 0U, UINT32_MAX >> (32 - bits));
  const auto keys = job.inout(unsorted);
  const auto other = job.output<uint32_t>(unsorted.size());
  const auto counts = job.output<uint32_t>(tiles * kDigits);
  job.expect({keys}, {}, [&] {
    Words expected = unsorted;
    std::ranges::sort(expected);
    return expected;
  });
  const auto sortByDigit = [&](Memory from, Memory to, int shift) {
    job.launch("countDigits", tiles * kGroup, kGroup, {counts, from, shift});
    job.launch("scanCounts", kGroup, kGroup, {counts, tiles * kDigits});
    job.launch("scatterKeys", tiles * kGroup, kGroup, {to, from, counts, shift});
  };
  job.measure([&] {
    for (int shift = 0; shift < bits; shift += 8) {
      sortByDigit(keys, other, shift);
      sortByDigit(other, keys, shift + 4);
    }
  });
}

const Registration kRegistration({"radix-sort", "SHOC: four bits per pass, with scans and scatters in local memory",
                                  host});

}  // namespace
}  // namespace weft::bench
