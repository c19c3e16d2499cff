#include "compiler/sources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "compiler/frontend/limits.h"
#include "compiler/support/isolation.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Leaves all of `text` at `path`, or nothing. LLVM's `writeToOutput` takes a full disk for a fatal error.
bool writeWhole(const std::string& path, StringRef text) {
  int descriptor = -1;
  SmallString<128> temporary;
  if (sys::fs::createUniqueFile(path + ".%%%%%%", descriptor, temporary)) {
    return false;
  }
  raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  stream << text;
  stream.close();
  const bool hasFailed = stream.has_error() || sys::fs::rename(temporary, path);
  if (hasFailed) {
    std::ignore = sys::fs::remove(temporary);
  }
  stream.clear_error();
  return !hasFailed;
}

std::string textOnDisk(const std::string& path) {
  sys::fs::file_status status;
  if (sys::fs::status(path, status) || !sys::fs::is_regular_file(status) || status.getSize() > kMaxSourceBytes) {
    return "";
  }
  const auto buffer = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false, true);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

bool endsLine(char letter) { return letter == '\n' || letter == '\r'; }

/// Clang tidies the names that it records.
std::string tidied(StringRef name) {
  SmallString<128> path(name);
  sys::path::remove_dots(path);
  return std::string(path);
}

/// What stands between the quotes that `text` starts with.
std::string unquoted(StringRef text) {
  std::string name;
  for (size_t index = 1; index < text.size() && text[index] != '"'; ++index) {
    index += text[index] == '\\' && index + 1 < text.size() ? 1 : 0;
    name += text[index];
  }
  return name;
}

}  // namespace

Source::Source(std::string_view name, std::string_view text)
    : name_(tidied(name)), text_(text.empty() ? textOnDisk(name_) : std::string(text)) {
  for (StringRef rest = text_; !rest.empty();) {
    lineStarts_.push_back(text_.size() - rest.size());
    const StringRef line = rest.take_until(endsLine);
    if (!text.empty()) {
      noteDirective(line);
    }
    rest = rest.drop_front(line.size());
    rest = rest.substr(rest.starts_with("\r\n") ? 2 : 1);
  }
}

/// Both `#line 7 "name"` and the `# 7 "name"` that a preprocessor leaves.
void Source::noteDirective(std::string_view line) {
  StringRef rest = StringRef(line).ltrim();
  if (!rest.consume_front("#")) {
    return;
  }
  rest = rest.ltrim();
  rest.consume_front("line");
  rest = rest.ltrim();
  if (unsigned number = 0; !rest.consumeInteger(10, number)) {
    rest = rest.ltrim();
    sections_.push_back(
        {rest.starts_with('"') ? tidied(unquoted(rest)) : sections_.back().name, number, lineStarts_.size()});
    isNamedByDirective_ |= sections_.back().name == name_;
  }
}

/// Of a line of the text. It is past the end if no line has that number.
size_t Source::indexOf(unsigned line) const {
  for (const auto& [position, section] : enumerate(sections_)) {
    const size_t end = position + 1 < sections_.size() ? sections_[position + 1].firstIndex - 1 : lineStarts_.size();
    const size_t index = section.firstIndex + (line - section.firstNumber);
    if (section.name == (isNamedByDirective_ ? name_ : "") && line >= section.firstNumber && index < end) {
      return index;
    }
  }
  return lineStarts_.size();
}

bool Source::isReal() const { return (isNamedByDirective_ || name_ != kSourceName) && sys::fs::is_regular_file(name_); }

const std::string& Source::save(const std::string& folder) {
  if (copy_.empty() && !folder.empty() && !text_.empty()) {
    // Named by its text, so that processes may share the folder. The folders in a name may lead anywhere.
    const std::string directory = folder + "/" + MD5::hash(arrayRefFromStringRef(text_)).digest().str().str();
    const std::string path = directory + "/" + (isNamedByDirective_ ? kSourceName : sys::path::filename(name_).str());
    // There a limit on the size of files sends no signal to the host.
    runIsolated([&] {
      std::ignore = sys::fs::create_directories(directory, true, sys::fs::owner_all);
      copy_ = sys::fs::exists(path) || writeWhole(path, text_) ? path : "";
    });
  }
  return copy_;
}

SourceLine Source::locate(unsigned line, const std::string& folder) {
  const size_t index = indexOf(line);
  if (index == lineStarts_.size()) {
    return {name_, line};
  }
  const std::string text = StringRef(text_).substr(lineStarts_[index]).take_until(endsLine).trim().str();
  const bool isInFile = isReal();
  if (isInFile ? isNamedByDirective_ : save(folder).empty()) {
    return {name_, line, text};
  }
  return {isInFile ? name_ : copy_, static_cast<unsigned>(index + 1), text};
}

}  // namespace weft::compiler
