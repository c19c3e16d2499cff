#include "fuzz/fuzzer.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace weft::fuzz {

void expect(bool condition, const char* claim) {
  if (!condition) {
    std::fprintf(stderr, "It is not true that %s.\n", claim);
    std::abort();
  }
}

bool accepts(compiler::Error::Cause cause, const std::function<void()>& parse) try {
  parse();
  return true;
} catch (const compiler::Error& error) {
  if (error.cause() != cause) {
    throw;
  }
  constexpr std::string_view kLabel = "error: ";
  const std::string_view message = error.what();
  expect(!message.empty() && !message.ends_with(kLabel), "a refusal says what is wrong");
  return false;
}

}  // namespace weft::fuzz

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)

// LLVM's libraries are not instrumented, so they would not undo what its inline allocator poisons.
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() { return "allow_user_poisoning=0"; }

/// The seeds go to the working folder, which is also the corpus.
extern "C" [[gnu::visibility("default")]] int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  unsigned number = 0;
  for (const std::string& seed : weft::fuzz::seeds()) {
    std::ofstream("seed-" + std::to_string(++number), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  weft::fuzz::tryInput({data, size});
  return 0;
}

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
