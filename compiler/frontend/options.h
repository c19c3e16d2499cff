#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::compiler {

/// Among the flags of a unit whose debug information is not meant for stepping through it.
inline constexpr const char* kNamesOnly = "names-only";

struct CompileOptions {
  /// 120 for OpenCL C 1.2. C++ for OpenCL has the version of OpenCL C that it extends.
  unsigned version = 120;
  bool isCxx = false;
  bool flushesDenormals = false;
  std::vector<std::string> clangArguments;
};

struct LinkOptions {
  bool createsLibrary = false;
  bool flushesDenormals = false;
};

/// These throw an `Error` that names the first option that is unknown or malformed. Words end at white space, and only
/// double quotes group them.
CompileOptions parseCompileOptions(std::string_view text);
LinkOptions parseLinkOptions(std::string_view text);

}  // namespace weft::compiler
