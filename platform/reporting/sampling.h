#pragma once

// Where in their kernels threads spend their time, for `weft profile`. Without `WEFT_PROFILE`, none of this does
// anything.
//
// A timer on each thread's own processor time interrupts it, so a thread that waits is never woken. The kernel's
// performance counters would need no signal, but Debian, Ubuntu and most containers forbid them to users.

#include <string_view>

namespace weft::platform {

/// While it lives, the calling thread's samples count for the kernel `name`, whose code must stay loaded.
class Sampling {
 public:
  explicit Sampling(std::string_view name) noexcept;
  Sampling(const Sampling&) = delete;
  Sampling& operator=(const Sampling&) = delete;
  ~Sampling();

  class Sampler;

 private:
  std::string_view name_;
  Sampler* sampler_ = nullptr;
};

}  // namespace weft::platform
