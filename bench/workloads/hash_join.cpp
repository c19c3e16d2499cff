#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int slots = job.sized(1024, 1 << 16);
  const int count = job.sized(3000, 1 << 20);
  Words entries(2 * slots);
  Words values(slots + 1);
  for (const uint32_t key : job.random<uint32_t>(slots * 3 / 4, 1, slots)) {
    uint32_t slot = (key * 2654435761U >> 12) % slots;
    while (entries[2 * slot] != 0 && entries[2 * slot] != key) {
      slot = (slot + 1) % slots;
    }
    entries[2 * slot] = key;
    entries[2 * slot + 1] = values[key] = key * 7 + 1;
  }
  const Words wanted = job.random<uint32_t>(count, 1, slots);
  const auto keys = job.input(wanted);
  const auto table = job.input(entries);
  const auto found = job.output<uint32_t>(count);
  job.expect({found}, {}, [&] {
    Words expected(count);
    std::ranges::transform(wanted, expected.begin(), [&](uint32_t key) { return values[key]; });
    return expected;
  });
  job.measure([&] { job.launch("probe", job.sized(256, 16384), 128, {found, keys, table, slots - 1, count}); });
}

const Registration kRegistration({"hash-join",
                                  "Databases: probes of a hash table, each as long as its run of collisions", host,
                                  Section::Application});

}  // namespace
}  // namespace weft::bench
