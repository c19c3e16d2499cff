// Signals belong to the host, but LLVM installs handlers and a stack for them even to write a temporary file. The
// linker sends its requests here, and it does without.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap_sigaction(int /*signal*/, const void* /*action*/, void* /*previous*/) { return -1; }
extern "C" int __wrap_sigaltstack(const void* /*stack*/, void* /*previous*/) { return -1; }
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
