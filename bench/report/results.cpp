#include "bench/report/results.h"

#include <fmt/core.h>

#include <algorithm>

namespace weft::bench {
namespace {

double quantile(std::vector<double> samples, double share) {
  if (samples.empty()) {
    return 0;
  }
  std::ranges::sort(samples);
  const double position = share * (samples.size() - 1);
  const double below = std::floor(position);
  return std::lerp(samples[below], samples[std::ceil(position)], position - below);
}

}  // namespace

double median(std::vector<double> samples) { return quantile(std::move(samples), 0.5); }

double Cell::spread() const {
  return seconds.size() < 2 ? 0 : (quantile(seconds, 0.75) - quantile(seconds, 0.25)) / 2 / median();
}

Cell timedOut(double limitSeconds) {
  return {.outcome = Outcome::TimedOut, .message = fmt::format("stopped at the time limit of {:g} s", limitSeconds)};
}

std::string Row::label() const {
  return section == Section::Sweep || parameter != 0 ? name + "/" + std::to_string(parameter) : name;
}

std::vector<const Row*> Results::rowsOf(Section section) const {
  std::vector<const Row*> found;
  for (const Row& row : rows) {
    if (row.section == section) {
      found.push_back(&row);
    }
  }
  return found;
}

std::vector<const Row*> Results::workloadRows() const {
  std::vector<const Row*> found = rowsOf(Section::Workload);
  std::ranges::copy(rowsOf(Section::Application), std::back_inserter(found));
  return found;
}

std::vector<const Row*> Results::headlineRows() const {
  const std::vector<const Row*> workloads = workloadRows();
  return workloads.empty() ? rowsOf(Section::Kernel) : workloads;
}

size_t Results::baseline() const {
  size_t lastExecutor = 0;
  for (size_t index = 0; index < columns.size(); ++index) {
    if (columns[index].role == Role::Executor) {
      if (columns[index].name == "loop") {
        return index;
      }
      lastExecutor = index;
    }
  }
  return lastExecutor;
}

bool Results::hasFault() const {
  return std::ranges::any_of(rows, [](const Row& row) { return std::ranges::any_of(row.cells, &Cell::isFault); });
}

std::string Results::fact(std::string_view name) const {
  const auto found = std::ranges::find(facts, name, &Fact::first);
  return found == facts.end() ? "" : found->second;
}

std::vector<Fact> Results::factsAndVersions() const {
  std::vector<Fact> all = facts;
  for (const Column& column : columns) {
    if (!column.description.empty()) {
      all.emplace_back(column.name, column.description);
    }
  }
  return all;
}

}  // namespace weft::bench
