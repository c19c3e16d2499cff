#include "bench/harness/timing.h"

#include <benchmark/benchmark.h>

#include "bench/framework/stopwatch.h"
#include "bench/harness/machine.h"

namespace weft::bench {
namespace {

/// A first run this long has warmed up whatever there is to warm.
constexpr double kLongRunSeconds = 1.5;
/// Shorter runs are timed in batches.
constexpr double kShortestSampleSeconds = 1e-3;

struct Sample {
  double seconds = 0;
  double cpuSeconds = 0;
  double contextSwitches = 0;
};

class SampleCollector final : public benchmark::BenchmarkReporter {
 public:
  explicit SampleCollector(std::vector<Sample>& samples) : samples_(samples) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      // A run that failed has no counters.
      if (run.run_type == Run::RT_Iteration && run.counters.contains("switches")) {
        samples_.push_back({run.real_accumulated_time / run.iterations, run.cpu_accumulated_time / run.iterations,
                            run.counters.at("switches").value / run.iterations});
      }
    }
  }

 private:
  std::vector<Sample>& samples_;
};

class Runner {
 public:
  Runner(Device& device, Trial& trial) : device_(device), trial_(trial) {}

  /// All ones is a NaN as a float.
  void spoilOutputs() {
    for (const Memory& output : trial_.outputs) {
      device_.fill(output, std::byte{0xff});
    }
    device_.finish();
  }

  double runOnce() {
    restore();
    return timeRun();
  }

  std::optional<std::string> findMistake() const {
    for (const auto& check : trial_.checks) {
      if (std::optional<std::string> mistake = check()) {
        return mistake;
      }
    }
    return std::nullopt;
  }

  /// Adds samples for about `seconds`, given that a run takes about `runSeconds`.
  void takeTurn(double seconds, double runSeconds, std::vector<Sample>& samples) {
    const double batch = std::ceil(kShortestSampleSeconds / runSeconds);
    std::exception_ptr failure;
    const auto body = [&](benchmark::State& state) {
      try {
        iterate(state);
      } catch (...) {
        failure = std::current_exception();
        state.SkipWithError("failed");
      }
    };
    benchmark::RegisterBenchmark("turn", body)
        ->UseManualTime()
        ->MeasureProcessCPUTime()
        ->Iterations(batch)
        ->Repetitions(std::max(1.0, std::ceil(seconds / (batch * runSeconds))));
    SampleCollector collector(samples);
    benchmark::RunSpecifiedBenchmarks(&collector, "turn");
    benchmark::ClearRegisteredBenchmarks();
    if (failure) {
      std::rethrow_exception(failure);
    }
  }

 private:
  void restore() {
    for (const auto& restorer : trial_.restorers) {
      restorer();
    }
  }

  /// By the host's clock, which is the same for every driver, unlike their profiling events.
  double timeRun() {
    const Stopwatch stopwatch;
    trial_.run();
    device_.finish();
    return stopwatch.seconds();
  }

  void iterate(benchmark::State& state) {
    benchmark::Counter& switches = state.counters["switches"];
    while (state.KeepRunning()) {
      state.PauseTiming();
      restore();
      const double before = contextSwitches();
      state.ResumeTiming();
      state.SetIterationTime(timeRun());
      switches.value += contextSwitches() - before;
    }
  }

  Device& device_;
  Trial& trial_;
};

/// Returns the time of the last run.
double warmUp(Runner& runner, double seconds, double firstRunSeconds) {
  double runSeconds = firstRunSeconds;
  if (firstRunSeconds < kLongRunSeconds) {
    const Stopwatch stopwatch;
    do {
      runSeconds = runner.runOnce();
    } while (stopwatch.seconds() < seconds);
  }
  return runSeconds;
}

Cell summarise(const std::vector<Sample>& samples, const Trial& trial) {
  Cell cell{.outcome = Outcome::Ok, .peakBytes = peakMemory(), .work = trial.work};
  const double operations = static_cast<double>(trial.operationsPerRun) * samples.size();
  for (const Sample& sample : samples) {
    cell.seconds.push_back(sample.seconds / trial.operationsPerRun);
    cell.cpuSeconds += sample.cpuSeconds / operations;
    cell.contextSwitches += sample.contextSwitches / operations;
  }
  return cell;
}

}  // namespace

Cell timeTrial(Device& device, Trial& trial, const Schedule& schedule, const std::function<void(Step)>& beforeStep) {
  Runner runner(device, trial);
  // Only the first process of a row computes the reference, which must not count against its driver.
  resetPeakMemory();
  runner.spoilOutputs();

  beforeStep(Step::FirstRun);
  const Stopwatch building;
  trial.build();
  const double buildSeconds = building.seconds();
  const double firstRunSeconds = runner.runOnce();
  if (const auto mistake = runner.findMistake()) {
    return {.outcome = Outcome::Wrong, .message = "the first result is wrong: " + *mistake};
  }

  beforeStep(Step::WarmUp);
  const double runSeconds = warmUp(runner, schedule.warmUpSeconds, firstRunSeconds);

  std::vector<Sample> samples;
  double timedSeconds = 0;
  for (int turn = 0; turn < schedule.turns && timedSeconds <= schedule.enoughSeconds; ++turn) {
    beforeStep(Step::Turn);
    runner.spoilOutputs();
    const Stopwatch stopwatch;
    runner.takeTurn(schedule.turnSeconds, runSeconds, samples);
    timedSeconds += stopwatch.seconds();
  }
  if (const auto mistake = runner.findMistake()) {
    return {.outcome = Outcome::Wrong, .message = "the result is wrong after warming up: " + *mistake};
  }

  Cell cell = summarise(samples, trial);
  // Most drivers finish compiling at the first launch.
  cell.firstBuildSeconds = buildSeconds + std::max(0.0, firstRunSeconds - cell.median() * trial.operationsPerRun);
  return cell;
}

}  // namespace weft::bench
