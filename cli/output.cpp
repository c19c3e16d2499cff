#include "cli/output.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "bench/harness/files.h"
#include "bench/report/speedup.h"
#include "bench/report/tables.h"

namespace weft::cli {

void checkWritable(const std::string& file) {
  namespace fs = std::filesystem;
  if (file.empty()) {
    return;
  }
  const fs::path tested = fs::exists(file) ? fs::path(file) : fs::absolute(file).parent_path() / "";
  if (fs::is_directory(file) || access(tested.c_str(), W_OK) != 0) {
    const int error = errno;
    throw std::system_error(fs::is_directory(file) ? EISDIR : error, std::generic_category(), "cannot write " + file);
  }
}

void checkWritable(const OutputOptions& options) {
  for (const std::string& file : options.files) {
    checkWritable(file);
  }
}

void present(const bench::Results& results, const OutputOptions& options) {
  std::vector<bench::Table> tables = bench::mainTables(results);
  if (options.details) {
    std::ranges::move(bench::detailTables(results), std::back_inserter(tables));
  }
  std::string text;
  for (const bench::Table& table : tables) {
    text += bench::toText(table) + '\n';
  }
  for (const auto& lines : {bench::notes(results), bench::verdict(results)}) {
    for (const std::string& line : lines) {
      text += line + '\n';
    }
  }
  // Files come first, in case the output is a pipe that has closed. A file that fails loses nothing else.
  std::string failure;
  for (size_t index = 0; index < kFormats.size(); ++index) {
    try {
      if (!options.files[index].empty()) {
        bench::writeFile(options.files[index], kFormats[index].write(results));
      }
    } catch (const std::exception& error) {
      failure = fmt::format("{}: {}", kFormats[index].option, error.what());
    }
  }
  fmt::print("{}", text);
  if (!failure.empty()) {
    throw std::runtime_error(failure);
  }
}

void recordCircumstances(bench::Results& results, const std::string& commandLine) {
  results.facts.insert(results.facts.begin(), {{"command", commandLine}, {"weft", WEFT_VERSION}});
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("WEFT_")) {
      results.facts.emplace_back("setting", *entry);
    }
  }
}

}  // namespace weft::cli
