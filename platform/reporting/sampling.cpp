#include "platform/reporting/sampling.h"

#include <pthread.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <optional>
#include <utility>

#include "executors/system/per_process.h"
#include "platform/reporting/line_samples.h"
#include "platform/reporting/signals.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

/// Ignored by default, so it harms no host that resets its handlers, or calls `exec`.
constexpr int kSignal = SIGURG;
/// Linux rounds it up to its own tick.
constexpr timespec kInterval{.tv_nsec = 1'000'000};

uintptr_t interruptedAddress(const void* context) {
  const mcontext_t& registers = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return registers.gregs[REG_RIP];
#else
  return registers.pc;
#endif
}

}  // namespace

/// One thread's timer, and the addresses that it has found the thread at.
class Sampling::Sampler {
 public:
  static Sampler& ofThread() {
    // A child of `fork` has none of its parent's timers.
    if (current == nullptr || current->generation_ != executors::processGeneration()) {
      static const pthread_key_t kOwner = setUp();
      current = new Sampler;
      pthread_setspecific(kOwner, current);
    }
    return *current;
  }

  void start() { isRunning_ = true; }

  std::span<const uintptr_t> stop() {
    isRunning_ = false;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return {addresses_.data(), std::exchange(count_, 0)};
  }

 private:
  Sampler() {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = kSignal;
    event.sigev_value.sival_ptr = &hostAction;
    event._sigev_un._tid = gettid();
    if (timer_t timer{}; timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0) {
      const itimerspec period{kInterval, kInterval};
      timer_settime(*(timer_ = timer), 0, &period, nullptr);
    }
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, kSignal);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  }

  ~Sampler() {
    current = nullptr;
    if (timer_ && generation_ == executors::processGeneration()) {
      timer_delete(*timer_);
    }
  }

  static pthread_key_t setUp() {
    struct sigaction action{};
    action.sa_sigaction = interrupt;
    action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
    __real_sigaction(kSignal, &action, &hostAction);
    pthread_key_t key{};
    pthread_key_create(&key, [](void* sampler) { delete static_cast<Sampler*>(sampler); });
    return key;
  }

  static void interrupt(int signal, siginfo_t* cause, void* context) {
    if (cause->si_code == SI_TIMER && cause->si_value.sival_ptr == &hostAction) {
      if (current != nullptr && current->isRunning_ && current->count_ < current->addresses_.size()) {
        current->addresses_[current->count_++] = interruptedAddress(context);
      }
    } else if (hostAction.sa_handler != SIG_DFL && hostAction.sa_handler != SIG_IGN) {
      (hostAction.sa_flags & SA_SIGINFO) != 0 ? hostAction.sa_sigaction(signal, cause, context)
                                              : hostAction.sa_handler(signal);
    }
  }

  static inline struct sigaction hostAction{};
  /// Set before the thread's timer starts, so the handler's use of it allocates nothing.
  static inline thread_local Sampler* current = nullptr;

  const unsigned generation_ = executors::processGeneration();
  std::optional<timer_t> timer_;
  volatile bool isRunning_ = false;
  size_t count_ = 0;
  std::array<uintptr_t, 1 << 14> addresses_;
};

Sampling::Sampling(std::string_view name) noexcept : name_(name) {
  try {
    if (settings().profiles) {
      sampler_ = &Sampler::ofThread();
      sampler_->start();
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the kernel runs without samples.
  }
}

Sampling::~Sampling() {
  try {
    if (sampler_ != nullptr) {
      if (const std::span<const uintptr_t> addresses = sampler_->stop(); !addresses.empty()) {
        countSamples(name_, addresses);
      }
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): only these samples are lost.
  }
}

}  // namespace weft::platform
