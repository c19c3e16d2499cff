#pragma once

#include <map>
#include <string>

#include "compiler/checks.h"
#include "compiler/sources.h"

namespace weft::platform {

/// Such as "sum.cl:3:7".
std::string describePlace(const compiler::SourceLine& line, uint32_t column);

/// The text of one finding, which is put together a line at a time.
class Report {
 public:
  using Sources = std::map<const CheckedFile*, compiler::Source>;
  explicit Report(Sources& sources) : sources_(sources) {}

  /// Adds two lines, such as "at sum.cl:3:7" and that line of the source.
  void addSite(const std::string& preposition, const CheckedSite& site);
  void add(const std::string& line) { text_ += line.empty() ? "" : "\n  " + line; }

  compiler::SourceLine locate(const CheckedSite& site);
  const std::string& text() const { return text_; }

 private:
  Sources& sources_;
  std::string text_;
};

}  // namespace weft::platform
