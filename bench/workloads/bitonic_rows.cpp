#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  constexpr int kRow = 512;
  const int count = job.sized(2, 512) * kRow;
  const Ints keys = job.random(count, 0, 1'000'000);
  const auto rows = job.inout(keys);
  job.expect({rows}, {}, [&] {
    Ints expected = keys;
    for (auto row = expected.begin(); row != expected.end(); row += kRow) {
      std::sort(row, row + kRow);
    }
    return expected;
  });
  job.measure([&] { job.launch("sortRows", count / 2, kRow / 2, {rows, LocalMemory{kRow * sizeof(int)}}); });
}

const Registration kRegistration({"bitonic-rows",
                                  "Sorting: a bitonic network in local memory, whose span is known only at run time",
                                  host, Section::Application});

}  // namespace
}  // namespace weft::bench
