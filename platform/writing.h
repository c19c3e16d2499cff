#pragma once

// Writing that cannot harm the host. Where the system would send SIGXFSZ or SIGPIPE, these just fail.

#include <cstdio>
#include <string_view>

namespace weft::platform {

/// Returns whether all was written. If not, `errno` says why.
bool writeFully(int descriptor, std::string_view text);

/// Writes out what the host has put into its stream, unless another thread keeps that locked.
void flushHostOutput(std::FILE* stream);

/// Writes `text` after that, but past the stream. So it needs no lock, and leaves the host the choice between bytes and
/// wide characters.
bool writeBehind(std::FILE* stream, std::string_view text);

}  // namespace weft::platform
