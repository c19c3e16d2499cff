#include "bench/framework/workload.h"
#include "bench/harness/machine.h"
#include "bench/probes/probes.h"

namespace weft::bench {
namespace {

/// A sweep turns one of these and leaves the others.
struct Dials {
  int groupSize = 256;
  int barriers = 4;
  int steps = 64;
};

void churn(Words& values, int steps) {
  for (int step = 0; step < steps; ++step) {
    for (uint32_t& value : values) {
      value = (value ^ value >> 15) * 0x2c1b3c6dU + 1;
    }
  }
}

Words reference(Words values, Dials dials) {
  const int swaps = dials.barriers / 2;
  const int stepsPerBout = dials.steps / (swaps + 1);
  for (int swap = 0; swap < swaps; ++swap) {
    churn(values, stepsPerBout);
    const Words shared = values;
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] += shared[i - i % dials.groupSize + (i + 1) % dials.groupSize];
    }
  }
  churn(values, dials.steps - swaps * stepsPerBout);
  return values;
}

void measure(Job& job, Dials dials) {
  const int items = job.sized(1024, 16384);
  const Words start = job.random(items, 0U, UINT32_MAX);
  const auto seeds = job.input(start);
  const auto results = job.output<uint32_t>(items);
  job.expect({results}, {}, [&] { return reference(start, dials); });
  job.measure([&] {
    job.launch("churnAndSwap", items, dials.groupSize,
               {results, seeds, LocalMemory{dials.groupSize * sizeof(uint32_t)}, dials.barriers / 2, dials.steps});
  });
}

template <int Dials::* Dial>
void turn(Job& job) {
  Dials dials;
  dials.*Dial = job.parameter();
  measure(job, dials);
}

/// The harness holds the process to that many cores. Each gets enough work to show it.
void shareOut(Job& job) { measure(job, {.steps = 4096}); }

std::vector<int> workerCounts() {
  std::vector<int> counts;
  for (int count = 1; count < coreCount(); count *= 2) {
    counts.push_back(count);
  }
  counts.push_back(coreCount());
  return counts;
}

Workload sweep(std::string_view name, std::string_view axis, void (*host)(Job&), std::vector<int> parameters) {
  return {name, axis, host, Section::Sweep, "sweeps.cl", std::move(parameters)};
}

const Registration kGroupSize(sweep("sweep-group-size", "work-items per group", turn<&Dials::groupSize>,
                                    {1, 4, 16, 64, 256, 1024}));
const Registration kBarriers(sweep("sweep-barriers", "barriers per work-item", turn<&Dials::barriers>, {0, 2, 8, 32}));
const Registration kWork(sweep("sweep-work", "hashing steps per work-item", turn<&Dials::steps>, {1, 16, 256, 4096}));
const Registration kWorkers(sweep(kWorkerSweep, "workers, each with a core", shareOut, workerCounts()));

}  // namespace
}  // namespace weft::bench
