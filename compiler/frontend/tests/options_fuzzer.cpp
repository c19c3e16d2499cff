// Any text is either accepted or refused as bad options.

#include <cstdlib>

#include "compiler/error.h"
#include "compiler/frontend/options.h"

namespace {

void tryParser(auto parse, std::string_view text) {
  try {
    parse(text);
  } catch (const weft::compiler::Error& error) {
    if (error.cause() != weft::compiler::Error::Cause::Options) {
      std::abort();
    }
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  tryParser(weft::compiler::parseCompileOptions, {data, size});
  tryParser(weft::compiler::parseLinkOptions, {data, size});
  return 0;
}
