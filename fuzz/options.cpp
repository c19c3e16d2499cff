// Any text is either accepted or refused as bad options.

#include "compiler/frontend/options.h"

#include "fuzz/fuzzer.h"

namespace weft::fuzz {

using namespace compiler;

std::vector<std::string> seeds() {
  return {"-cl-std=CL3.1 -D WIDTH=4 -DNAME=\\\"a\\\" -U WIDTH -I \"two words\" -I.",
          "-cl-std=CLC++2021 -g -gline-tables-only -gnames-only -w -Werror -Wno-unused",
          "-cl-fast-relaxed-math -cl-mad-enable -cl-denorms-are-zero -cl-single-precision-constant",
          "-create-library -enable-link-options -cl-no-signed-zeroes",
          "-O3 -cl-nv-verbose\t-frontend=clang\n-DPATH=a\\\\\"b c\""};
}

void tryInput(std::string_view input) {
  input = input.substr(0, input.find('\0'));  // The API takes a C string.
  const bool compiles = accepts(Error::Cause::Options, [&] { parseCompileOptions(input); });
  const bool links = accepts(Error::Cause::Options, [&] { parseLinkOptions(input); });
  expect(!compiles || links, "one string can be given to both steps");
}

}  // namespace weft::fuzz
