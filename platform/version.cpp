#include "platform/version.h"

#include <link.h>

#include "executors/system/arena.h"

// The linker defines this at the start of the library.
extern "C" const ElfW(Ehdr) __ehdr_start;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace weft::platform {
namespace {

using Bytes = std::span<const unsigned char>;

/// The hash of the library that `--build-id` leaves in a note.
Bytes buildId() {
  const auto* base = reinterpret_cast<const unsigned char*>(&__ehdr_start);
  const auto* segments = reinterpret_cast<const ElfW(Phdr)*>(base + __ehdr_start.e_phoff);
  for (const auto& segment : std::span(segments, __ehdr_start.e_phnum)) {
    for (size_t offset = 0; segment.p_type == PT_NOTE && offset < segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(base + segment.p_vaddr + offset);
      offset = executors::roundUp(offset + sizeof note + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID) {
        return {base + segment.p_vaddr + offset, note.n_descsz};
      }
      offset = executors::roundUp(offset + note.n_descsz, segment.p_align);
    }
  }
  return {};
}

}  // namespace

std::string hexadecimal(Bytes bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes) {
    text += {kDigits[byte >> 4], kDigits[byte & 15]};
  }
  return text;
}

const char* releaseVersion() { return WEFT_VERSION; }

const std::string& driverVersion() {
  static const std::string version = WEFT_VERSION "+" + hexadecimal(buildId()).substr(0, 16);
  return version;
}

}  // namespace weft::platform
