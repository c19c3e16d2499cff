#pragma once

#include <string>
#include <vector>

namespace weft::bench {

/// Text in rows and columns, ready to be shown on a terminal, in Markdown or in HTML. The first column holds names.
struct Table {
  using Line = std::vector<std::string>;

  std::string title;
  Line header;
  std::vector<Line> body;
  std::vector<Line> footer;
};

std::string toText(const Table& table);

}  // namespace weft::bench
