#include "bench/harness/comparison.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <regex>

#include "bench/harness/files.h"
#include "bench/harness/machine.h"
#include "bench/harness/worker.h"
#include "bench/probes/probes.h"
#include "bench/yardsticks/yardstick.h"

namespace weft::bench {
namespace {

constexpr Schedule kFullSchedule{.warmUpSeconds = 0.5, .turnSeconds = 0.07, .turns = 5, .enoughSeconds = 1};
constexpr Schedule kSmallSchedule{.warmUpSeconds = 0.02, .turnSeconds = 0.005, .turns = 3, .enoughSeconds = 0.1};
/// Asked for a longer time, the cells take many short turns, since a machine's speed drifts within a second.
constexpr double kShortestTurnSeconds = 0.02;
constexpr int kListingSamples = 5;

Environment merged(Environment environment, const Environment& changes) {
  for (const auto& [name, value] : changes) {
    environment[name] = value;
  }
  return environment;
}

/// Intel's runtime has no disk cache.
Environment withCacheOff(const Driver& driver) {
  return merged(driver.environment, {{"WEFT_CACHE", "0"}, {"POCL_KERNEL_CACHE", "0"}});
}

Environment withCacheIn(const Driver& driver, const std::string& folder) {
  return merged(
      driver.environment,
      {{"WEFT_CACHE", "1"}, {"WEFT_CACHE_DIR", folder}, {"POCL_KERNEL_CACHE", "1"}, {"POCL_CACHE_DIR", folder}});
}

Descriptor newReferenceFile() { return {memfd_create("references", MFD_CLOEXEC), "memfd_create"}; }

class Comparison {
 public:
  explicit Comparison(const ComparisonOptions& options) : options_(options) {
    if (options.inProcess) {
      admitInProcess();
    } else {
      std::ranges::for_each(options.drivers, [&](const Driver& driver) { admit(driver); });
    }
    if (drivers_.empty()) {
      throw std::runtime_error("no executor and no platform is left to measure");
    }
    if (options.limits && !options.inProcess) {
      drivers_.push_back({.column = {"by hand", Role::Yardstick, "hand-written SIMD on all cores"}});
    }
  }

  std::vector<Column> columns() const {
    std::vector<Column> columns;
    std::ranges::transform(drivers_, std::back_inserter(columns), &Driver::column);
    return columns;
  }

  std::vector<Cell> measure(const Row& row) const {
    if (row.name == kListingProbe) {
      return measureListing();
    }
    if (options_.inProcess) {
      return {runTask(taskFor(row, drivers_.front()), {}, [](Step) {})};
    }
    std::vector<Cell> cells = measureInTurns(row);
    for (size_t index = 0; index < cells.size(); ++index) {
      if (isOfWorkloads(row.section) && cells[index].ok() && drivers_[index].column.role != Role::Yardstick) {
        measureBuilds(row, drivers_[index], cells[index]);
      }
    }
    return cells;
  }

 private:
  void admit(Driver driver) {
    const Cell listing = runAlone({}, withCacheOff(driver));
    if (listing.ok()) {
      driver.column.description = listing.message;
      drivers_.push_back(std::move(driver));
    } else if (driver.optional) {
      fmt::print(stderr, "weft: leaving out {}: {}\n", driver.column.name, listing.message);
    } else {
      throw std::runtime_error(fmt::format("{}: {}", driver.column.name, listing.message));
    }
  }

  void admitInProcess() {
    if (options_.drivers.size() != 1) {
      throw std::runtime_error("--in-process needs exactly one column, as with --executors loop --platforms none");
    }
    if (!std::ranges::all_of(options_.sections, isOfWorkloads)) {
      throw std::runtime_error("--in-process runs only workloads, since sweeps and overheads need new processes");
    }
    drivers_ = options_.drivers;
    applyEnvironment(withCacheOff(drivers_.front()));
    drivers_.front().column.description = runTask({}, {}, {}).message;
  }

  Task taskFor(const Row& row, const Driver& driver) const {
    Task task{.workload = row.name,
              .size = options_.size,
              .parameter = row.parameter,
              .cores = row.name == kWorkerSweep ? row.parameter : 0,
              .byHand = driver.column.role == Role::Yardstick,
              .kernelFolder = options_.kernelFolder,
              .spirvCompiler = driver.takesSource ? "" : options_.spirvCompiler,
              .schedule = options_.size == Size::Full ? kFullSchedule : kSmallSchedule};
    if (options_.seconds) {
      task.schedule.turns = std::clamp<double>(*options_.seconds / kShortestTurnSeconds, task.schedule.turns, INT_MAX);
      task.schedule.turnSeconds = *options_.seconds / task.schedule.turns;
      task.schedule.enoughSeconds = std::max(task.schedule.enoughSeconds, *options_.seconds);
    }
    return task;
  }

  Cell runAlone(const Task& task, const Environment& environment) const {
    Worker worker(task, environment, newReferenceFile(), options_.limitSeconds);
    while (!worker.finished()) {
      worker.advance();
    }
    return worker.cell();
  }

  /// Each process starts and warms up alone. Then they take turns, so that a noisy moment falls on all of them.
  std::vector<Cell> measureInTurns(const Row& row) const {
    const Descriptor references = newReferenceFile();
    std::map<size_t, Worker> workers;
    for (size_t index = 0; index < drivers_.size(); ++index) {
      const Task task = taskFor(row, drivers_[index]);
      Environment environment = withCacheOff(drivers_[index]);
      if (task.cores > 0) {
        // PoCL counts the machine's cores, not those that the process may use.
        environment["WEFT_THREADS"] = environment["POCL_CPU_MAX_CU_COUNT"] = std::to_string(task.cores);
      }
      if (!task.byHand || hasYardstick(row.name)) {
        workers.try_emplace(index, task, environment, references, options_.limitSeconds).first->second.advance();
      }
    }
    std::vector<Cell> cells(drivers_.size());
    while (!workers.empty()) {
      for (auto& [index, worker] : workers) {
        if (!worker.finished()) {
          worker.advance();
        }
        cells[index] = worker.cell();
      }
      std::erase_if(workers, [](const auto& entry) { return entry.second.finished(); });
    }
    return cells;
  }

  /// At the small size, where the time of the run itself does not drown that of compiling.
  void measureBuilds(const Row& row, const Driver& driver, Cell& cell) const {
    Task task = taskFor(row, driver);
    task.size = Size::Small;
    task.schedule = {};
    const auto buildSeconds = [&](const Environment& environment) {
      const Cell small = runAlone(task, environment);
      if (small.isFault()) {
        cell = {.outcome = small.outcome, .message = "at the small size, " + small.message};
      }
      return small.firstBuildSeconds;
    };
    if (options_.size == Size::Full) {
      cell.firstBuildSeconds = buildSeconds(withCacheOff(driver));
    }
    if (options_.cachedBuilds && cell.ok()) {
      const TemporaryFolder cache;
      buildSeconds(withCacheIn(driver, cache.path()));
      cell.cachedBuildSeconds = cell.ok() ? buildSeconds(withCacheIn(driver, cache.path())) : 0;
    }
  }

  /// A process can list the platforms for the first time only once, so each sample takes a new one.
  std::vector<Cell> measureListing() const {
    std::vector<Cell> cells(drivers_.size());
    for (int sample = 0; sample < kListingSamples; ++sample) {
      for (size_t index = 0; index < drivers_.size(); ++index) {
        if (drivers_[index].column.role == Role::Yardstick || cells[index].isFault()) {
          continue;
        }
        Cell listing = runAlone({}, drivers_[index].environment);
        if (listing.ok()) {
          listing.message.clear();
          std::ranges::copy(cells[index].seconds, std::back_inserter(listing.seconds));
        }
        cells[index] = std::move(listing);
      }
    }
    return cells;
  }

  const ComparisonOptions& options_;
  std::vector<Driver> drivers_;
};

std::vector<Row> rowsOf(Section section) {
  std::vector<Row> rows;
  for (const Workload& workload : allWorkloads()) {
    if (workload.section == section) {
      for (const int parameter : workload.parameters) {
        rows.push_back({section, std::string(workload.name), std::string(workload.summary), parameter});
      }
    }
  }
  return rows;
}

std::regex compileFilter(const std::string& filter) {
  try {
    return std::regex(filter, std::regex::icase);
  } catch (const std::regex_error& error) {
    throw std::runtime_error(fmt::format("--filter: \"{}\" is not a regular expression: {}", filter, error.what()));
  }
}

}  // namespace

std::vector<Row> selectRows(const ComparisonOptions& options) {
  const std::regex filter = compileFilter(options.filter);
  std::vector<Row> rows;
  for (const Section section : options.sections) {
    const std::vector<Row> all = rowsOf(section);
    const size_t before = rows.size();
    std::ranges::copy_if(all, std::back_inserter(rows),
                         [&](const Row& row) { return std::regex_search(row.label(), filter); });
    // Sweeps and overheads were asked for, so a filter that is about other rows leaves them whole.
    if (rows.size() == before && !isOfWorkloads(section)) {
      std::ranges::copy(all, std::back_inserter(rows));
    }
  }
  if (rows.empty()) {
    throw std::runtime_error(fmt::format("no workload matches \"{}\"; see weft bench --list", options.filter));
  }
  return rows;
}

Results runComparison(const ComparisonOptions& options, const Progress& progress) {
  Results results{.facts = describeMachine(), .rows = selectRows(options)};
  const Comparison comparison(options);
  results.columns = comparison.columns();
  if (options.limits) {
    results.roofline = measureRoofline();
  }
  size_t done = 0;
  for (Row& row : results.rows) {
    progress(row.label(), done++, results.rows.size());
    row.cells = comparison.measure(row);
  }
  if (options.limits) {
    // Again, in case the machine was busy at the start.
    const auto [flops, bytes] = measureRoofline();
    results.roofline = {std::max(flops, results.roofline.flopsPerSecond),
                        std::max(bytes, results.roofline.bytesPerSecond)};
  }
  return results;
}

}  // namespace weft::bench
