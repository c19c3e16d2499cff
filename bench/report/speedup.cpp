#include "bench/report/speedup.h"

#include <fmt/core.h>

#include "bench/report/units.h"

namespace weft::bench {
namespace {

/// Against the fastest of the columns `rivals` in each row.
Speedup compare(const std::vector<const Row*>& rows, size_t baseline, const std::vector<size_t>& rivals,
                std::string_view name, Role role) {
  Speedup speedup{.rival = std::string(name), .role = role};
  for (const Row* row : rows) {
    const double own = row->cells[baseline].median();
    double fastest = 0;
    for (const size_t rival : rivals) {
      const double seconds = row->cells[rival].median();
      if (seconds > 0 && (fastest == 0 || seconds < fastest)) {
        fastest = seconds;
      }
    }
    speedup.ratios.push_back(own > 0 ? fastest / own : 0);
    speedup.mean.add(speedup.ratios.back());
  }
  return speedup;
}

std::string describe(const Speedup& speedup, const std::string& baseline, std::string_view noun) {
  const double mean = speedup.mean.value();
  const size_t count = speedup.mean.count();
  const std::string rival = speedup.rival == kBestPeer        ? "the best peer on each"
                            : speedup.role == Role::Yardstick ? "hand-written SIMD"
                                                              : labelOf(speedup.rival, speedup.role);
  const auto losses = std::ranges::count_if(speedup.ratios, [](double ratio) { return ratio > 0 && ratio < 1; });
  return fmt::format("{} is {} as fast as {}, by geometric mean over {} {}{}; it is slower on {}.", baseline,
                     formatRatio(mean), rival, count, noun, count == 1 ? "" : "s",
                     losses == 0 ? "none" : std::to_string(losses));
}

/// Nothing unless there are workloads of both groups.
std::string describeGroups(const Results& results, const std::string& rival) {
  std::vector<std::string> parts;
  for (const auto& [section, name] : kWorkloadGroups) {
    for (const Speedup& speedup : speedups(results, results.rowsOf(section))) {
      if (speedup.rival == rival && speedup.mean.count() > 0) {
        parts.push_back(fmt::format("{} on {} {}", formatRatio(speedup.mean.value()), speedup.mean.count(), name));
      }
    }
  }
  return parts.size() == 2 ? fmt::format(" That is {}, and {}.", parts[0], parts[1]) : "";
}

void describeFaults(const Results& results, std::vector<std::string>& sentences) {
  for (size_t column = 0; column < results.columns.size(); ++column) {
    std::string names;
    for (const Row& row : results.rows) {
      // A kernel fails only with its program, which has a row of its own.
      if (row.cells[column].isFault() && row.section != Section::Kernel) {
        names += (names.empty() ? "" : ", ") + row.label();
      }
    }
    if (!names.empty()) {
      sentences.push_back(fmt::format("{} failed or was wrong on: {}.", results.columns[column].name, names));
    }
  }
}

}  // namespace

void GeometricMean::add(double value) {
  if (value > 0) {
    logSum_ += std::log(value);
    ++count_;
  }
}

double GeometricMean::value() const { return count_ == 0 ? 0 : std::exp(logSum_ / count_); }

std::vector<Speedup> speedups(const Results& results, const std::vector<const Row*>& rows) {
  const size_t baseline = results.baseline();
  std::vector<Speedup> all;
  std::vector<size_t> peers;
  for (size_t index = 0; index < results.columns.size(); ++index) {
    const Column& column = results.columns[index];
    if (index == baseline) {
      continue;
    }
    all.push_back(compare(rows, baseline, {index}, column.name, column.role));
    if (column.role == Role::Peer) {
      peers.push_back(index);
    }
  }
  if (peers.size() > 1) {
    all.push_back(compare(rows, baseline, peers, kBestPeer, Role::Peer));
  }
  return all;
}

std::vector<Speedup> headlineSpeedups(const Results& results) {
  std::vector<Speedup> all = speedups(results, results.headlineRows());
  std::erase_if(all, [](const Speedup& speedup) { return speedup.mean.count() == 0; });
  std::ranges::sort(all, {}, [](const Speedup& speedup) {
    return std::tuple(speedup.rival != kBestPeer, speedup.role != Role::Peer, speedup.role, speedup.mean.value());
  });
  return all;
}

std::string describeMean(const GeometricMean& mean, size_t rowCount, std::string (*format)(double)) {
  if (mean.count() == 0) {
    return "-";
  }
  return format(mean.value()) + (mean.count() < rowCount ? fmt::format(" (of {})", mean.count()) : "");
}

std::string describeMean(const Speedup& speedup) {
  return describeMean(speedup.mean, speedup.ratios.size(), formatRatio);
}

std::string labelOf(const std::string& name, Role role) {
  return role == Role::Executor ? fmt::format("Weft ({})", name) : name;
}

std::string baselineLabel(const Results& results) {
  const Column& baseline = results.columns[results.baseline()];
  return labelOf(baseline.name, baseline.role);
}

std::vector<SpeedBar> speedBars(const Results& results) {
  const std::vector<Speedup> rivals = headlineSpeedups(results);
  if (rivals.empty()) {
    return {};
  }
  std::vector<SpeedBar> bars{{results.columns[results.baseline()].name, baselineLabel(results), 1, ""}};
  for (const Speedup& speedup : rivals) {
    // Only a few workloads are also written by hand, so that mean cannot be set against the others.
    if (speedup.role == Role::Yardstick && rivals.size() > 1) {
      continue;
    }
    const double ratio = speedup.mean.value();
    const std::string share =
        speedup.mean.count() < speedup.ratios.size() ? fmt::format(" (of {})", speedup.mean.count()) : std::string();
    const std::string text = ratio >= 1 ? formatRatio(ratio) + " slower" : formatRatio(1 / ratio) + " faster";
    bars.push_back({speedup.rival, labelOf(speedup.rival, speedup.role), 1 / ratio, text + share});
  }
  std::ranges::stable_sort(bars, std::greater(), &SpeedBar::length);
  const double longest = bars.front().length;
  for (SpeedBar& bar : bars) {
    bar.length /= longest;
  }
  return bars;
}

std::vector<std::string> verdict(const Results& results) {
  std::vector<std::string> sentences;
  const std::string_view noun = results.workloadRows().empty() ? "kernel" : "workload";
  for (const Speedup& speedup : headlineSpeedups(results)) {
    sentences.push_back(describe(speedup, baselineLabel(results), noun));
    if (sentences.size() == 1) {
      sentences.back() += describeGroups(results, speedup.rival);
    }
  }
  describeFaults(results, sentences);
  return sentences;
}

}  // namespace weft::bench
