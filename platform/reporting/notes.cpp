#include "platform/reporting/notes.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

#include "platform/settings.h"
#include "platform/writing.h"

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
  return !settings().notesFile.empty() && (notes.empty() || appendTo(settings().notesFile, notes));
}

bool appendTo(const std::string& path, std::string_view text) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) {
    return false;
  }
  flock(file, LOCK_EX);
  const bool isWritten = writeFully(file, text);
  // A child forked meanwhile has the descriptor too, so closing it would not be enough.
  flock(file, LOCK_UN);
  close(file);
  return isWritten;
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
