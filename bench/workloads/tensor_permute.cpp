#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  // From batch, position, head and feature to batch, head, position and feature.
  const Ints shape{job.sized(2, 6), 12, job.sized(5, 197), job.sized(10, 60)};
  const Ints steps{shape[1] * shape[2] * shape[3], shape[3], shape[1] * shape[3], 1};
  const int count = shape[0] * steps[0];
  const Floats values = job.random(count, -1.0F, 1.0F);
  const auto from = job.input(values);
  const auto sizes = job.input(shape);
  const auto strides = job.input(steps);
  const auto to = job.output<float>(count);
  job.expect({to}, {}, [&] {
    Floats expected;
    for (int batch = 0; batch < shape[0]; ++batch) {
      for (int head = 0; head < shape[1]; ++head) {
        for (int position = 0; position < shape[2]; ++position) {
          std::copy_n(values.begin() + batch * steps[0] + head * steps[1] + position * steps[2], shape[3],
                      std::back_inserter(expected));
        }
      }
    }
    return expected;
  });
  job.measure([&] { job.launch("permute", roundUp(count, 256), 256, {to, from, sizes, strides, 4, count}); });
}

const Registration kRegistration(
    {"tensor-permute", "Machine learning: a transposition of any rank, with 64-bit indices and the shape in a buffer",
     host, Section::Application});

}  // namespace
}  // namespace weft::bench
