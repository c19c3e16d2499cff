#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int outputs = job.sized(32, 384);
  const int samples = job.sized(16, 256);
  const int inputs = job.sized(64, 768);
  const Bytes a = job.random<uint8_t>(samples * inputs, 0, 255);
  const Bytes w = job.random<uint8_t>(outputs * inputs, 0, 255);
  const auto activations = job.input(a);
  const auto weights = job.input(w);
  const auto sums = job.output<int>(samples * outputs);
  job.expect({sums}, {}, [&] {
    Ints expected(samples * outputs);
    for (int at = 0; at < samples * outputs; ++at) {
      for (int k = 0; k < inputs; ++k) {
        expected[at] += static_cast<int8_t>(a[at / outputs * inputs + k]) *
                        static_cast<int8_t>(w[(k / 4 * outputs + at % outputs) * 4 + k % 4]);
      }
      expected[at] = std::max(expected[at], 0);
    }
    return expected;
  });
  job.measure([&] { job.launch("dense", {outputs, samples}, {32, 4}, {sums, activations, weights, inputs / 4}); });
}

const Registration kRegistration({"quantised-dense",
                                  "Machine learning: a dense layer on signed bytes, summed in integers", host,
                                  Section::Application});

}  // namespace
}  // namespace weft::bench
