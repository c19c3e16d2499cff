#pragma once

#include <array>
#include <string>

#include "bench/report/formats.h"

namespace weft::cli {

struct Format {
  const char* option;
  const char* help;
  std::string (*write)(const bench::Results&);
};

inline constexpr std::array kFormats{
    Format{"--json", "Save the results, in Google Benchmark's format", bench::toJson},
    Format{"--csv", "Write one line for each cell", bench::toCsv},
    Format{"--html", "Write a report with charts, which needs no network", bench::toHtml},
    Format{"--markdown", "Write the tables as Markdown", bench::toMarkdown},
    Format{"--svg", "Write the headline chart", bench::toSvg},
};

struct OutputOptions {
  bool details = false;
  /// A path for each of kFormats, or nothing.
  std::array<std::string, kFormats.size()> files;
};

/// Throws now, before a long run, if a file could not be written after it. An empty name stands for none.
void checkWritable(const std::string& file);
void checkWritable(const OutputOptions& options);

/// Prints the tables and writes the files.
void present(const bench::Results& results, const OutputOptions& options);

/// Adds Weft's version, its settings and the command line to the facts.
void recordCircumstances(bench::Results& results, const std::string& commandLine);

}  // namespace weft::cli
