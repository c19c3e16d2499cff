#pragma once

#include <pthread.h>

#include <cfenv>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "executors/system/waiting.h"

namespace weft::executors {

/// The system's numbers for some logical processors.
using CpuList = std::vector<unsigned>;

/// Those that some thread of the process may run on. An OpenMP runtime, for one, pins each thread to a single core.
CpuList allowedCpus();

/// How much of the calling thread's stack is left; 0 if it is on another stack, such as a coroutine's.
size_t spareStackBytes();

/// A thread that takes none of the host's signals and is in the default floating-point mode. Destruction joins it.
class Thread {
 public:
  struct Options {
    const char* name;
    size_t stackBytes;               ///< That `body` may use.
    std::span<const unsigned> cpus;  ///< If empty, those of the thread that starts it.
  };

  /// Throws `std::system_error` if the system refuses.
  Thread(const Options& options, std::function<void()> body);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();

 private:
  static void* enter(void* self);

  const char* name_;
  CpuList cpus_;
  std::function<void()> body_;
  Signal hasStarted_;
  pthread_t thread_{};
};

/// While it lives, the calling thread rounds to nearest, keeps denormals and traps nothing.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    // Several times faster than saving the whole environment.
    fegetmode(&mode_);
    fesetmode(FE_DFL_MODE);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() {
    if (const int added = std::fetestexcept(FE_ALL_EXCEPT) & ~raised_) {
      std::feclearexcept(added);
    }
    fesetmode(&mode_);
  }

 private:
  femode_t mode_{};
  const int raised_ = std::fetestexcept(FE_ALL_EXCEPT);
};

#if defined(__x86_64__)
/// The same for a kernel that does not print. It leaves the x87 unit alone, which is slow to ask.
class DefaultKernelFloatingPoint {
 public:
  DefaultKernelFloatingPoint() { set(kDefault | (saved_ & kFlags)); }
  DefaultKernelFloatingPoint(const DefaultKernelFloatingPoint&) = delete;
  DefaultKernelFloatingPoint& operator=(const DefaultKernelFloatingPoint&) = delete;
  ~DefaultKernelFloatingPoint() { set(saved_); }

 private:
  static constexpr unsigned kDefault = 0x1f80;
  static constexpr unsigned kFlags = 0x3f;

  static void set(unsigned status) {
    if (__builtin_ia32_stmxcsr() != status) {
      __builtin_ia32_ldmxcsr(status);
    }
  }

  const unsigned saved_ = __builtin_ia32_stmxcsr();
};
#else
using DefaultKernelFloatingPoint = DefaultFloatingPoint;
#endif

}  // namespace weft::executors
