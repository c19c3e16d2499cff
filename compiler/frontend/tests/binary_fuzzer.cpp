// Any bytes are either refused, or are a program that is saved as the same bytes.

#include <cstdlib>

#include "compiler/error.h"
#include "compiler/frontend/binary.h"
#include "compiler/program.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace weft::compiler;
  // Without a right checksum nothing past the header would be reached.
  for (const std::string& binary : {std::string(data, size), sealBinary({data, size})}) {
    try {
      if (saveBinary(loadBinary(binary)) != binary) {
        std::abort();
      }
    } catch (const Error& error) {
      if (error.cause() != Error::Cause::Binary) {
        std::abort();
      }
    }
  }
  return 0;
}
