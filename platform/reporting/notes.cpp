#include "platform/reporting/notes.h"

#include <filesystem>

#include "platform/reporting/locked_file.h"
#include "platform/settings.h"

namespace weft::platform {

std::string noteOf(std::string_view topic, const std::vector<std::string>& fields) {
  std::string note(topic);
  for (const std::string& field : fields) {
    note += '\t';
    for (const char letter : field) {
      note += letter == '\t' ? "\\t" : letter == '\n' ? "\\n" : letter == '\\' ? "\\\\" : std::string_view(&letter, 1);
    }
  }
  return note + '\n';
}

bool leaveNotes(std::string_view notes) {
  return !settings().notesFile.empty() && (notes.empty() || LockedFile(settings().notesFile).append(notes));
}

compiler::SourceLine locateForUser(compiler::Source& source, unsigned line) {
  compiler::SourceLine found = source.locate(line, settings().code.sourceFolder);
  std::error_code error;
  if (const std::filesystem::path path = std::filesystem::absolute(found.path, error); source.isReal() && !error) {
    found.path = path.lexically_normal();
  }
  return found;
}

}  // namespace weft::platform
