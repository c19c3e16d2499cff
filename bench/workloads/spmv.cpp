#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int rows = job.sized(1000, 150'000);
  const Ints unsorted = job.random(rows, 4, 50);
  Ints order(rows);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int row) { return std::pair(-unsorted[row], row); });
  Ints lengths(rows);
  std::ranges::transform(order, lengths.begin(), [&](int row) { return unsorted[row]; });
  Ints starts{0};
  for (int k = 0; k < lengths.front(); ++k) {
    starts.push_back(starts.back() + std::ranges::count_if(lengths, [&](int length) { return length > k; }));
  }
  const Floats values = job.random(starts.back(), -1.0F, 1.0F);
  const Ints places = job.random(starts.back(), 0, rows - 1);
  const Floats x = job.random(rows, -1.0F, 1.0F);

  const auto entries = job.input(values);
  const auto columns = job.input(places);
  const auto diagonalStarts = job.input(starts);
  const auto rowLengths = job.input(lengths);
  const auto originalRows = job.input(order);
  const auto vector = job.input(x);
  const auto product = job.output<float>(rows);
  job.expect({product}, {.absolute = 1e-5}, [&] {
    Floats expected(rows);
    for (size_t k = 0; k + 1 < starts.size(); ++k) {
      for (int entry = starts[k]; entry < starts[k + 1]; ++entry) {
        expected[order[entry - starts[k]]] += values[entry] * x[places[entry]];
      }
    }
    return expected;
  });
  job.setWork({.flops = 2.0 * values.size(), .bytes = 8.0 * values.size() + 16.0 * rows});
  job.measure([&] {
    job.launch("spmv", roundUp(rows, 128), 128,
               {product, entries, columns, diagonalStarts, rowLengths, originalRows, vector, rows});
  });
}

const Registration kRegistration({"spmv", "Parboil: a sparse matrix-vector product in jagged diagonals, with gathers",
                                  host});

}  // namespace
}  // namespace weft::bench
