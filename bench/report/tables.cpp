#include "bench/report/tables.h"

#include <fmt/core.h>

#include <array>

#include "bench/probes/probes.h"
#include "bench/report/speedup.h"
#include "bench/report/units.h"

namespace weft::bench {
namespace {

using Rows = std::vector<const Row*>;
constexpr const char* kMissing = "-";

/// A figure that every cell of a workload has beside its time.
struct Detail {
  const char* name;
  const char* title;
  double Cell::* figure;
  std::string (*format)(double);
};

constexpr std::array kDetails{
    Detail{"first build, mean", "First build: source to first result at the small size, caches off",
           &Cell::firstBuildSeconds, formatSeconds},
    Detail{"cached build, mean", "Cached build: the same in a second process, caches on", &Cell::cachedBuildSeconds,
           formatSeconds},
    Detail{"peak memory, mean", "Peak memory of the process, data included", &Cell::peakBytes, formatBytes},
    Detail{"switches, median", "Context switches per run", &Cell::contextSwitches, formatCount},
};

using CellText = std::function<std::string(const Cell&)>;

Table tabulate(const Results& results, const Rows& rows, std::string title, const CellText& text) {
  Table table{.title = std::move(title), .header = {""}};
  for (const Column& column : results.columns) {
    table.header.push_back(column.name);
  }
  for (const Row* row : rows) {
    Table::Line& line = table.body.emplace_back(1, row->label());
    std::ranges::transform(row->cells, std::back_inserter(line), text);
  }
  return table;
}

/// The yardsticks' column has nothing to show in most tables.
std::vector<Table> withoutEmptyColumns(std::vector<Table> tables) {
  for (Table& table : tables) {
    for (size_t column = table.header.size() - 1; column > 0; --column) {
      const auto isEmpty = [&](const Table::Line& line) { return line[column] == kMissing; };
      const auto erase = [&](Table::Line& line) { line.erase(line.begin() + column); };
      if (std::ranges::all_of(table.body, isEmpty) && std::ranges::all_of(table.footer, isEmpty)) {
        erase(table.header);
        std::ranges::for_each(table.body, erase);
        std::ranges::for_each(table.footer, erase);
      }
    }
  }
  std::erase_if(tables, [](const Table& table) { return table.header.size() == 1; });
  return tables;
}

Table::Line meanTimes(const Results& results, const Rows& rows) {
  Table::Line line{"geometric mean"};
  for (size_t column = 0; column < results.columns.size(); ++column) {
    GeometricMean mean;
    for (const Row* row : rows) {
      mean.add(row->cells[column].median());
    }
    line.push_back(describeMean(mean, rows.size(), formatSeconds));
  }
  return line;
}

bool isMeasured(const Rows& rows, double Cell::* figure) {
  return std::ranges::any_of(rows, [&](const Row* row) {
    return std::ranges::any_of(row->cells, [&](const Cell& cell) { return cell.*figure > 0; });
  });
}

Table::Line meanDetails(const Results& results, const Rows& rows, const Detail& detail) {
  Table::Line line{detail.name};
  for (size_t column = 0; column < results.columns.size(); ++column) {
    // Context switches can be zero, which a geometric mean cannot take.
    std::vector<double> figures;
    GeometricMean mean;
    for (const Row* row : rows) {
      if (row->cells[column].ok() && results.columns[column].role != Role::Yardstick) {
        mean.add(figures.emplace_back(row->cells[column].*detail.figure));
      }
    }
    const double typical = detail.figure == &Cell::contextSwitches ? median(figures) : mean.value();
    line.push_back(figures.empty() ? kMissing : detail.format(typical));
  }
  return line;
}

Table workloadTimes(const Results& results, const Rows& rows) {
  Table table = tabulate(results, rows, "Median time of one run", describeTime);
  table.footer.push_back(meanTimes(results, rows));
  for (const Detail& detail : kDetails) {
    if (isMeasured(rows, detail.figure)) {
      table.footer.push_back(meanDetails(results, rows, detail));
    }
  }
  return table;
}

Table kernelTimes(const Results& results, const Rows& rows) {
  Table table = tabulate(results, rows, "Total time (launches)", [](const Cell& cell) {
    return describeTime(cell) + (cell.launches > 0 ? fmt::format(" ({:.0f})", cell.launches) : "");
  });
  table.footer = tabulate(results, results.rowsOf(Section::Program), "", describeTime).body;
  return table;
}

Table overheads(const Results& results, const Rows& rows) {
  return tabulate(results, rows, "Overheads", [](const Cell& cell) {
    return describeTime(cell) + (cell.threads > 1 ? fmt::format(", {} threads", cell.threads) : "");
  });
}

/// The time on one worker, as a share of the time of all workers together.
Table efficiencies(const Results& results, Rows rows) {
  std::erase_if(rows, [](const Row* row) { return row->name != kWorkerSweep; });
  Table table = tabulate(results, rows, "Parallel efficiency", [](const Cell&) { return kMissing; });
  for (size_t index = 0; index < rows.size() && rows.front()->parameter == 1; ++index) {
    for (size_t column = 0; column < results.columns.size(); ++column) {
      const double alone = rows.front()->cells[column].median();
      if (const double together = rows[index]->cells[column].median() * rows[index]->parameter;
          alone > 0 && together > 0) {
        table.body[index][column + 1] = fmt::format("{:.0f}%", 100 * alone / together);
      }
    }
  }
  return table;
}

Table relativeSpeeds(const Results& results, const Rows& rows) {
  Table table{.title = fmt::format("Speed of {} relative to", results.columns[results.baseline()].name),
              .header = {""},
              .footer = {{"geometric mean"}}};
  for (const Row* row : rows) {
    table.body.push_back({row->label()});
  }
  for (const Speedup& speedup : speedups(results, rows)) {
    table.header.push_back(speedup.rival);
    for (size_t index = 0; index < rows.size(); ++index) {
      table.body[index].push_back(speedup.ratios[index] > 0 ? formatRatio(speedup.ratios[index]) : kMissing);
    }
    table.footer[0].push_back(describeMean(speedup));
  }
  for (const auto& [section, name] : kWorkloadGroups) {
    if (const Rows group = results.rowsOf(section); !group.empty() && group.size() < rows.size()) {
      Table::Line& line = table.footer.emplace_back(1, fmt::format("of {} {}", group.size(), name));
      std::ranges::transform(speedups(results, group), std::back_inserter(line),
                             [](const Speedup& each) { return describeMean(each); });
    }
  }
  return table;
}

Table roofline(const Results& results, const Rows& rows) {
  const auto [peakFlops, peakBytes] = results.roofline;
  Table table{.title = fmt::format("{} against the roofline of {:.0f} GFLOP/s and {:.1f} GB/s (data that stays in "
                                   "cache can pass 100%)",
                                   results.columns[results.baseline()].name, peakFlops / 1e9, peakBytes / 1e9),
              .header = {"", "GFLOP/s", "GB/s", "bound by", "share of roof"}};
  for (const Row* row : rows) {
    const Cell& cell = row->cells[results.baseline()];
    const double computeSeconds = cell.work.flops / peakFlops;
    const double memorySeconds = cell.work.bytes / peakBytes;
    const auto rate = [&](double amount) { return fmt::format("{:.1f}", amount / cell.median() / 1e9); };
    if (cell.ok() && computeSeconds + memorySeconds > 0) {
      table.body.push_back({row->label(), rate(cell.work.flops), rate(cell.work.bytes),
                            computeSeconds > memorySeconds ? "arithmetic" : "memory",
                            fmt::format("{:.0f}%", 100 * std::max(computeSeconds, memorySeconds) / cell.median())});
    }
  }
  return table;
}

}  // namespace

std::string describeTime(const Cell& cell) {
  switch (cell.outcome) {
    case Outcome::Ok:
      return formatSeconds(cell.median()) +
             (cell.seconds.size() > 1 ? fmt::format(" ±{:.0f}%", 100 * cell.spread()) : "");
    case Outcome::Wrong:
      return "WRONG";
    case Outcome::Failed:
      return "FAILED";
    case Outcome::Skipped:
      return "skipped";
    case Outcome::TimedOut:
      return "time limit";
    default:
      return kMissing;
  }
}

std::vector<Table> mainTables(const Results& results) {
  std::vector<Table> tables;
  if (const Rows rows = results.workloadRows(); !rows.empty()) {
    tables.push_back(workloadTimes(results, rows));
    tables.push_back(relativeSpeeds(results, rows));
    if (results.roofline.flopsPerSecond > 0) {
      tables.push_back(roofline(results, rows));
    }
  }
  if (const Rows rows = results.rowsOf(Section::Kernel); !results.rowsOf(Section::Program).empty()) {
    tables.push_back(kernelTimes(results, rows));
    tables.push_back(relativeSpeeds(results, rows));
  }
  if (const Rows rows = results.rowsOf(Section::Sweep); !rows.empty()) {
    tables.push_back(tabulate(results, rows, "Sweeps", describeTime));
    if (Table table = efficiencies(results, rows); !table.body.empty()) {
      tables.push_back(std::move(table));
    }
  }
  if (const Rows rows = results.rowsOf(Section::Overhead); !rows.empty()) {
    tables.push_back(overheads(results, rows));
  }
  return withoutEmptyColumns(std::move(tables));
}

std::vector<Table> detailTables(const Results& results) {
  Rows rows = results.workloadRows();
  std::ranges::copy_if(results.rowsOf(Section::Overhead), std::back_inserter(rows),
                       [](const Row* row) { return row->parameter != 0; });
  std::ranges::copy(results.rowsOf(Section::Program), std::back_inserter(rows));
  std::vector<Table> tables;
  for (const Detail& detail : kDetails) {
    if (isMeasured(rows, detail.figure)) {
      tables.push_back(tabulate(results, rows, detail.title, [&](const Cell& cell) {
        const bool known = cell.ok() && (cell.*detail.figure > 0 || detail.figure == &Cell::contextSwitches);
        return known ? detail.format(cell.*detail.figure) : kMissing;
      }));
    }
  }
  return withoutEmptyColumns(std::move(tables));
}

std::vector<std::string> notes(const Results& results) {
  std::vector<std::string> lines;
  for (size_t column = 0; column < results.columns.size(); ++column) {
    // Rows with the same reason share a line, in the order of their first.
    std::vector<std::pair<std::string, std::string>> namesByReason;
    for (const Row& row : results.rows) {
      const std::string& reason = row.cells[column].message;
      const auto known = std::ranges::find(namesByReason, reason, [](const auto& entry) { return entry.first; });
      if (known != namesByReason.end()) {
        known->second += ", " + row.label();
      } else if (!reason.empty()) {
        namesByReason.emplace_back(reason, row.label());
      }
    }
    for (const auto& [reason, names] : namesByReason) {
      lines.push_back(fmt::format("{} on {}: {}", names, results.columns[column].name, reason));
    }
  }
  return lines;
}

}  // namespace weft::bench
