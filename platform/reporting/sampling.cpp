#include "platform/reporting/sampling.h"

#include <ucontext.h>
#include <unistd.h>

#include <ctime>
#include <map>
#include <span>

#include "platform/reporting/journal.h"
#include "platform/reporting/notes.h"
#include "platform/reporting/signals.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

using compiler::LineTable;

/// Ignored by default, so it harms no host that resets its handlers, or calls `exec`.
constexpr int kSignal = SIGURG;
/// Linux rounds it up to its own tick.
constexpr timespec kInterval{.tv_nsec = 1'000'000};

/// The line tables of loaded code, and the samples that have fallen on each line.
class LineSamples {
 public:
  void add(uintptr_t entry, const std::shared_ptr<LineTable>& table) {
    const uintptr_t first = entry + table->rows.front().offset;
    // What lay there before has been unloaded.
    const uintptr_t end = entry + table->rows.back().offset;
    auto stale = codeByEnd_.upper_bound(first);
    while (stale != codeByEnd_.end() && stale->second.entry + stale->second.table->rows.front().offset < end) {
      stale = codeByEnd_.erase(stale);
    }
    codeByEnd_[end] = {entry, table};
  }

  void add(std::string_view kernel, std::span<const uintptr_t> addresses) {
    for (const uintptr_t address : addresses) {
      // A thread is interrupted once its slow instruction has ended, and so at the next one.
      ++counts_[{std::string(kernel), lineAt(address - 1)}];
    }
  }

  void write() {
    std::string notes;
    for (const auto& [key, count] : std::exchange(counts_, {})) {
      const auto& [table, index] = key.second;
      std::vector<std::string> fields{key.first, std::to_string(count)};
      if (index != LineTable::kNoLine) {
        const LineTable::Line& line = table->lines[index];
        const auto [path, number, text] = locateForUser(table->sources[line.source], line.number);
        fields.insert(fields.end(), {path, std::to_string(number), text});
        for (const auto& [remark, advice] : line.remarks) {
          fields.insert(fields.end(), {remark, advice});
        }
      }
      notes += noteOf("samples", fields);
    }
    leaveNotes(notes);
  }

 private:
  using Line = std::pair<std::shared_ptr<LineTable>, size_t>;
  struct Code {
    uintptr_t entry;
    std::shared_ptr<LineTable> table;
  };

  Line lineAt(uintptr_t address) const {
    if (const auto found = codeByEnd_.upper_bound(address); found != codeByEnd_.end()) {
      const auto& [entry, table] = found->second;
      const auto next =
          std::ranges::upper_bound(table->rows, static_cast<int64_t>(address - entry), {}, &LineTable::Row::offset);
      if (next != table->rows.begin()) {
        return {table, std::prev(next)->line};
      }
    }
    return {nullptr, LineTable::kNoLine};
  }

  std::map<uintptr_t, Code> codeByEnd_;
  std::map<std::pair<std::string, Line>, uint64_t> counts_;
};

executors::PerProcess<Journal<LineSamples>> journal;

[[gnu::destructor]] void flushSamples() try { journal.get().flush(); } catch (const std::exception&) {
  return;  // Saving a source needs a thread, which the system may refuse.
}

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

void mapLines(const compiler::NativeKernel& kernel, std::string_view code) {
  if (!settings().profiles) {
    return;
  }
  const auto entry = kernel.runTile != nullptr ? reinterpret_cast<uintptr_t>(kernel.runTile)
                                               : reinterpret_cast<uintptr_t>(kernel.runItem);
  if (const auto table = std::make_shared<LineTable>(compiler::readLineTable(code)); !table->rows.empty()) {
    journal.get().add(entry, table);
  }
}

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
    if (const std::span<const uintptr_t> addresses =
            sampler_ != nullptr ? sampler_->stop() : std::span<const uintptr_t>();
        !addresses.empty()) {
      journal.get().add(name_, addresses);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): only these samples are lost.
  }
}

}  // namespace weft::platform
