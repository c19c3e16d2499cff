#include "platform/reporting/locked_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>

#include "platform/reporting/log.h"
#include "platform/writing.h"

namespace weft::platform {

LockedFile::LockedFile(const std::string& path)
    : descriptor_(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666)), openingError_(errno) {
  flock(descriptor_, LOCK_EX);
}

LockedFile::~LockedFile() {
  const int error = errno;
  // A child forked meanwhile has the descriptor too, so closing it would not be enough.
  flock(descriptor_, LOCK_UN);
  close(descriptor_);
  errno = error;
}

off_t LockedFile::size() const { return lseek(descriptor_, 0, SEEK_END); }

bool LockedFile::append(std::string_view text) const {
  errno = openingError_;
  return descriptor_ >= 0 && writeFully(descriptor_, text);
}

bool LockedFile::replaceFrom(off_t offset, std::string_view text) const {
  return (size() <= offset || ftruncate(descriptor_, offset) == 0) && append(text);
}

void complainUnless(bool isWritten, const std::string& path) {
  static std::atomic<bool> hasComplained;
  if (!isWritten && !hasComplained.exchange(true)) {
    const char* reason = std::strerror(errno);
    log("cannot write " + path + ": " + reason);
  }
}

}  // namespace weft::platform
