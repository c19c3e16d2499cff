#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/commands.h"

namespace weft::cli {

/// What the driver says of the program that it is in; platform/reporting/notes.h has the format.
struct Note {
  std::string topic;
  std::vector<std::string> fields;

  /// A process that was killed may have left half a note, so a missing field is empty or zero.
  std::string text(size_t index) const { return index < fields.size() ? fields[index] : ""; }
  uint64_t number(size_t index) const { return std::strtoull(text(index).c_str(), nullptr, 10); }
};

/// Runs `program` with Weft as its only platform and with `settings`, and returns its status as a shell would. `hear`
/// is called on another thread, with each note of the program and of its children.
int runWithNotes(const Program& program, const bench::Environment& settings,
                 const std::function<void(const Note&)>& hear);

/// For a tool that had nothing to look at.
std::string explainNoLaunch(const Program& program);

}  // namespace weft::cli
