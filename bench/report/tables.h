#pragma once

#include <string>
#include <vector>

#include "bench/report/results.h"
#include "bench/report/table.h"

namespace weft::bench {

/// Times, speed-ups, sweeps, overheads and the roofline, as far as `results` has them.
std::vector<Table> mainTables(const Results& results);

/// Build time, peak memory and context switches of every cell.
std::vector<Table> detailTables(const Results& results);

/// For each cell without a time, the reason.
std::vector<std::string> notes(const Results& results);

/// The median with its spread, or one word for why there is none.
std::string describeTime(const Cell& cell);

}  // namespace weft::bench
