#pragma once

#include <csignal>

// The driver's `sigaction` does nothing, so that LLVM installs no handler. This is the C library's.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __real_sigaction(int signal, const struct sigaction* action, struct sigaction* previous);
