// Linked into every sanitized program, so that it behaves the same by hand as under CTest.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

/// LLVM's allocators poison memory in inline code, and its uninstrumented libraries would never undo that.
[[gnu::visibility("default")]] const char* __asan_default_options() {
  return "allow_user_poisoning=0:allocator_may_return_null=1";
}

[[gnu::visibility("default")]] const char* __ubsan_default_options() { return "print_stacktrace=1"; }

[[gnu::visibility("default")]] const char* __tsan_default_options() { return "allocator_may_return_null=1"; }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
