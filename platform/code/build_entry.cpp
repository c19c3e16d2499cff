#include "platform/code/build_entry.h"

#include "compiler/error.h"
#include "platform/code/record.h"

namespace weft::platform {

std::string formatBuild(const compiler::BuildResult& build) {
  Record entry;
  entry << build.log << compiler::saveBinary(build.program);
  for (const compiler::ConsultedFile& file : build.consultedFiles) {
    entry << file.path << file.digest;
  }
  return entry.bytes();
}

std::optional<compiler::BuildResult> parseBuild(std::string_view entry) try {
  RecordReader reader(entry);
  compiler::BuildResult build{.log = std::string(reader.next())};
  build.program = compiler::loadBinary(reader.next());
  while (!reader.isAtEnd()) {
    build.consultedFiles.push_back({.path = std::string(reader.next()), .digest = std::string(reader.next())});
  }
  return reader.isCutShort() ? std::nullopt : std::optional(std::move(build));
} catch (const compiler::Error&) {
  return std::nullopt;
}

}  // namespace weft::platform
