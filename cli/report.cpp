#include <fmt/core.h>

#include "bench/harness/files.h"
#include "cli/commands.h"

namespace weft::cli {
namespace {

bench::Results load(const std::string& path) {
  const std::string text = bench::readFile(path);
  try {
    return bench::fromJson(text);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{} holds no results that this Weft can read: {}", path, error.what()));
  }
}

}  // namespace

int runReport(const ReportOptions& options) {
  present(load(options.saved), options.output);
  return 0;
}

}  // namespace weft::cli
