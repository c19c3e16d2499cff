#pragma once

// What the driver tells the `weft` command about the program that it is in, through the file of `WEFT_NOTES`. A note
// is a line: a topic and its fields, with tabs between. cli/notes.h reads them.

#include <string>
#include <string_view>
#include <vector>

#include "compiler/sources.h"

namespace weft::platform {

std::string noteOf(std::string_view topic, const std::vector<std::string>& fields);

/// Returns false if no one has asked for notes, or they cannot be written.
bool leaveNotes(std::string_view notes);

/// With an absolute path, since the program may not run in the user's folder.
compiler::SourceLine locateForUser(compiler::Source& source, unsigned line);

}  // namespace weft::platform
