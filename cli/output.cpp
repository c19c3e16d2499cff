#include "cli/output.h"

#include <fmt/core.h>

#include "bench/report/speedup.h"
#include "bench/report/tables.h"

namespace weft::cli {

void present(const bench::Results& results, const OutputOptions& options) {
  std::vector<bench::Table> tables = bench::mainTables(results);
  if (options.details) {
    std::ranges::move(bench::detailTables(results), std::back_inserter(tables));
  }
  for (const bench::Table& table : tables) {
    fmt::print("{}\n", bench::toText(table));
  }
  for (const auto& lines : {bench::notes(results), bench::verdict(results)}) {
    for (const std::string& line : lines) {
      fmt::print("{}\n", line);
    }
  }
}

}  // namespace weft::cli
