#pragma once

// From a line of compiled code to a line of a file that the user can open. Most kernels are generated or pasted
// together, and so are in no file.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft::compiler {

/// What the compiler calls the text that a program was made from.
inline constexpr const char* kSourceName = "program.cl";

struct SourceLine {
  std::string path;  ///< It may be relative to the working folder.
  unsigned number = 0;
  std::string text;
};

/// One file of a program's line tables.
class Source {
 public:
  /// `name` may come from a `#line` directive in `text`, which is what the compiler read. SPIR-V has no text.
  Source(std::string_view name, std::string_view text);

  /// Whether the name is that of a file on disk.
  bool isReal() const;

  /// Leaves a copy of the text below `folder`, and returns its path; or nothing, if the system refuses.
  const std::string& save(const std::string& folder);

  /// Where `line` is in the real file, or else in a copy below `folder`.
  SourceLine locate(unsigned line, const std::string& folder);

 private:
  /// The lines from one `#line` directive up to the next.
  struct Section {
    std::string name;
    unsigned firstNumber;
    size_t firstIndex;
  };

  void noteDirective(std::string_view line);
  size_t indexOf(unsigned line) const;

  std::string name_;
  std::string text_;
  std::vector<size_t> lineStarts_;
  std::vector<Section> sections_{{"", 1, 0}};
  bool isNamedByDirective_ = false;
  std::string copy_;
};

/// Which line each instruction of a kernel came from, and what the compiler did there.
struct LineTable {
  struct Remark {
    std::string text;
    std::string advice;  ///< Empty if nothing is amiss.
  };
  struct Line {
    size_t source;
    unsigned number;
    std::vector<Remark> remarks;
  };
  struct Row {
    int64_t offset;  ///< From the entry point. The row lasts until the next.
    size_t line;
  };
  static constexpr size_t kNoLine = SIZE_MAX;

  std::vector<Source> sources;
  std::vector<Line> lines;
  std::vector<Row> rows;  ///< In order. The last has no line.
};

/// Of what `generateCode` returned. It has no rows if the program was built without line tables.
LineTable readLineTable(std::string_view code);

}  // namespace weft::compiler
