#pragma once

#include <string>

#include "bench/report/results.h"

namespace weft::bench {

/// Google Benchmark's format, with one entry for each cell. Weft's own fields only ever grow.
std::string toJson(const Results& results);
/// Reads what `toJson` wrote, in this release or an earlier one.
Results fromJson(const std::string& text);

/// One line for each cell.
std::string toCsv(const Results& results);

/// The verdict, the main tables and the facts.
std::string toMarkdown(const Results& results);

/// One page that needs no network.
std::string toHtml(const Results& results);

/// The headline chart: the baseline's speed relative to each other column, and workload by workload.
std::string toSvg(const Results& results);

}  // namespace weft::bench
