#pragma once

#include <array>
#include <string>
#include <vector>

namespace weft::cli {

struct FaultKind {
  const char* word;
  const char* meaning;
};

inline constexpr std::array kFaultKinds{
    FaultKind{"bounds", "A read or write outside its buffer, variable or image"},
    FaultKind{"barrier", "A barrier that only some work-items of a group reach"},
    FaultKind{"race", "A data race between work-items of one group"},
    FaultKind{"group-race", "A data race between groups"},
    FaultKind{"fence", "A data race across a barrier with the wrong fence flag"},
    FaultKind{"uninitialised", "A use of local memory that has not been set"},
    FaultKind{"read-only", "A write to a read-only buffer"},
};

struct Finding {
  std::string kind;
  std::string kernel;
  std::string file;  ///< Empty without line tables.
  uint64_t line;
  uint64_t column;
  bool isWarning;
  std::string report;
  bool isSuppressed = false;
};

/// Rules of the form KIND[:KERNEL[:FILE[:LINE]]], each part a pattern of the shell's.
class Suppressions {
 public:
  /// These throw if a rule is malformed, and say where it came from.
  void add(const std::string& rule, const std::string& origin);
  void addFile(const std::string& path);

  bool covers(const Finding& finding) const;

 private:
  std::vector<std::array<std::string, 4>> rules_;
};

/// In SARIF 2.1.0, with files below the working folder named from there.
std::string toSarif(const std::vector<Finding>& findings, bool hasChecked);

}  // namespace weft::cli
