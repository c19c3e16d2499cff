#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

int align(const Ints& series, const Ints& pattern) {
  constexpr int kFar = INT32_MAX / 2;
  Ints before(series.size() + 1, kFar);
  before[0] = 0;
  for (const int sample : pattern) {
    Ints row{kFar};
    for (size_t j = 0; j < series.size(); ++j) {
      row.push_back(std::abs(series[j] - sample) + std::min({before[j], before[j + 1], row[j]}));
    }
    before = row;
  }
  return before.back();
}

void host(Job& job) {
  const int count = job.sized(128, 4096);
  Ints ends = job.random(count + 1, 24, 96);
  ends.front() = 0;
  std::inclusive_scan(ends.begin(), ends.end(), ends.begin());
  const Ints values = job.random(ends.back(), -500, 500);
  const Ints shape = job.random(job.sized(12, 48), -500, 500);
  const auto samples = job.input(values);
  const auto starts = job.input(ends);
  const auto pattern = job.input(shape);
  const auto costs = job.output<int>(count);
  job.expect({costs}, {}, [&] {
    Ints expected;
    for (int id = 0; id < count; ++id) {
      expected.push_back(align(Ints(values.begin() + ends[id], values.begin() + ends[id + 1]), shape));
    }
    return expected;
  });
  job.measure(
      [&] { job.launch("warp", count, 64, {costs, samples, starts, pattern, static_cast<int>(shape.size())}); });
}

const Registration kRegistration({"time-warping",
                                  "Signals: dynamic time warping of many series of unequal length against one", host,
                                  Section::Application});

}  // namespace
}  // namespace weft::bench
