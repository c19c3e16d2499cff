#include "bench/harness/program_comparison.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "bench/framework/stopwatch.h"
#include "bench/harness/files.h"
#include "bench/harness/machine.h"

namespace weft::bench {
namespace {

/// Ends what a stopped script had started. As their subreaper, this process has inherited them.
void endOrphans() {
  for (pid_t orphan = 0; std::ifstream("/proc/thread-self/children") >> orphan && kill(orphan, SIGKILL) == 0;) {
    waitpid(orphan, nullptr, 0);
  }
}

Cell runProgram(const std::vector<std::string>& command, const Environment& environment, double limitSeconds) {
  const Stopwatch stopwatch;
  const std::optional<Exit> exit = Process(command, environment, {}).waitFor(limitSeconds);
  if (!exit) {
    endOrphans();
    return timedOut(limitSeconds);
  }
  if (!exit->succeeded) {
    return {.outcome = Outcome::Failed, .message = "the program " + exit->description};
  }
  return {.outcome = Outcome::Ok,
          .seconds = {stopwatch.seconds()},
          .cpuSeconds = exit->cpuSeconds,
          .contextSwitches = exit->contextSwitches,
          .peakBytes = exit->peakBytes};
}

/// The driver appends lines of a kernel's name, a number of launches and their nanoseconds.
std::map<std::string, Cell> readLaunchLog(const std::filesystem::path& path) {
  std::map<std::string, Cell> kernels;
  std::ifstream log(path);
  std::string name;
  for (double launches = 0, nanoseconds = 0; std::getline(log >> std::ws, name, '\t') >> launches >> nanoseconds;) {
    Cell& cell = kernels.try_emplace(name, Cell{.outcome = Outcome::Ok, .seconds = {0.0}}).first->second;
    cell.launches += launches;
    cell.seconds.front() += nanoseconds * 1e-9;
  }
  return kernels;
}

/// A run that did not end well spoils the cell.
void addRun(Cell& cell, Cell run) {
  if (run.ok()) {
    run.seconds.insert(run.seconds.begin(), cell.seconds.begin(), cell.seconds.end());
  }
  cell = std::move(run);
}

/// Says why a peer's column is empty. One that the user did not name may fail without failing the comparison.
void judgePeer(const Driver& driver, Cell& whole, bool hasKernels) {
  if (whole.ok() && !hasKernels) {
    whole = {.outcome = Outcome::Skipped,
             .message = "the program launched no kernel there, or its OpenCL loader has no layers"};
  } else if (whole.isFault() && driver.optional) {
    whole.outcome = Outcome::Skipped;
  }
}

}  // namespace

Results compareProgram(const std::vector<std::string>& command, const std::vector<Driver>& drivers, unsigned repeats,
                       double limitSeconds, const std::function<void(const Column&)>& announce) {
  Results results{.facts = describeMachine()};
  std::ranges::transform(drivers, std::back_inserter(results.columns), &Driver::column);
  const std::vector<Cell> noCells(drivers.size());
  Row whole{.section = Section::Program, .name = "whole program", .summary = "from start to exit", .cells = noCells};
  std::map<std::string, std::vector<Cell>> kernels;

  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const TemporaryFolder folder;
  const off_t inputStart = lseek(STDIN_FILENO, 0, SEEK_CUR);
  const std::filesystem::path log = folder.path() / "launches";
  for (unsigned repeat = 0; repeat < repeats; ++repeat) {
    // Weft's fastest goes first, so that a program that cannot run at all shows it soon.
    for (size_t turn = 0; turn < drivers.size(); ++turn) {
      const size_t index = turn <= results.baseline() ? results.baseline() - turn : turn;
      if (repeat > 0 && !whole.cells[index].ok()) {
        continue;
      }
      announce(drivers[index].column);
      Environment environment = drivers[index].environment;
      environment["WEFT_LAUNCH_LOG"] = log;
      lseek(STDIN_FILENO, inputStart, SEEK_SET);
      addRun(whole.cells[index], runProgram(command, environment, limitSeconds));
      for (auto& [name, cell] : readLaunchLog(log)) {
        addRun(kernels.try_emplace(name, noCells).first->second[index], std::move(cell));
      }
      if (const bool hasKernels = std::filesystem::remove(log); drivers[index].column.role == Role::Peer) {
        judgePeer(drivers[index], whole.cells[index], hasKernels);
      }
    }
  }

  for (auto& [name, cells] : kernels) {
    for (size_t index = 0; index < cells.size(); ++index) {
      // The launches of a run that did not end well are only some, and may be wrong.
      if (!whole.cells[index].ok()) {
        cells[index] = {.outcome = whole.cells[index].outcome};
      }
    }
    results.rows.push_back({.section = Section::Kernel, .name = name, .summary = "all its launches", .cells = cells});
  }
  std::ranges::sort(results.rows, std::greater(),
                    [baseline = results.baseline()](const Row& row) { return row.cells[baseline].median(); });
  results.rows.insert(results.rows.begin(), std::move(whole));
  return results;
}

}  // namespace weft::bench
