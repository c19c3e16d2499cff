#pragma once

// The times that `weft profile` shows. Without `WEFT_PROFILE`, none is kept.

#include <string_view>

#include "executors/system/waiting.h"

namespace weft::platform {

struct Span {
  enum class Kind { Launch, Transfer, Compile, Build };

  Kind kind;
  std::string_view name;  ///< Of the kernel, or of the kind of transfer or build.
  executors::Clock::time_point start;
  executors::Clock::time_point end;
  double quickShare = 0;  ///< Of a launch: how much of it quick variants ran.
  uint64_t bytes = 0;     ///< Of a transfer.
};

void profileSpan(const Span& span);

/// Reading the clock would add much to a span of a microsecond or so. This counts most of those without their times,
/// and returns false for the few that are to be timed for the rest.
bool profileWithoutTimes(const Span& span);

/// Profiles its own lifetime.
class ProfiledScope {
 public:
  ProfiledScope(Span::Kind kind, std::string_view name) : span_{kind, name, executors::Clock::now()} {}
  ProfiledScope(const ProfiledScope&) = delete;
  ProfiledScope& operator=(const ProfiledScope&) = delete;
  ~ProfiledScope() {
    span_.end = executors::Clock::now();
    profileSpan(span_);
  }

 private:
  Span span_;
};

}  // namespace weft::platform
