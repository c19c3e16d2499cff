#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

namespace weft::platform {

/// A file that is locked against other processes for as long as this lives. Writing to one that did not open fails.
class LockedFile {
 public:
  explicit LockedFile(const std::string& path);
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  off_t size() const;

  /// These return whether all was written. If not, `errno` says why.
  bool append(std::string_view text) const;
  bool replaceFrom(off_t offset, std::string_view text) const;

 private:
  const int descriptor_;
  const int openingError_;
};

/// For a file that the user has asked for. Only the first failure is told.
void complainUnless(bool isWritten, const std::string& path);

}  // namespace weft::platform
