#pragma once

#include <string>

#include "bench/report/results.h"

namespace weft::cli {

struct OutputOptions {
  bool details = false;
};

/// Prints the tables and writes the files asked for.
void present(const bench::Results& results, const OutputOptions& options);

}  // namespace weft::cli
