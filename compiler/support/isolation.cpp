#include "compiler/support/isolation.h"

#include <llvm/Support/ErrorHandling.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <thread>

#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <exception>
#include <mutex>
#include <system_error>

#include "compiler/concurrency.h"
#include "compiler/error.h"

namespace weft::compiler {
namespace {

/// Enough for any source within the front end's limits. Only the pages that are used take memory.
constexpr size_t kStackBytes = size_t{256} << 20;
/// Work starts only with this much memory in reach. That covers most of it, and all that LLVM sets up under a lock.
constexpr size_t kHeadroomBytes = size_t{128} << 20;
/// Only an absurd program asks for more in one piece, as with `int table[] = {[500000000] = 1}`.
constexpr size_t kLargestAllocation = size_t{512} << 20;

constexpr const char* kNoMemory = "the compiler ran out of memory";
constexpr const char* kTooLarge = "the program is too large: compiling it needs more than 512 MiB in one piece";

struct Job {
  const std::function<void()>& work;
  std::exception_ptr failure;
  const char* starvation = nullptr;
  std::jmp_buf start;
};

constinit thread_local Job* currentJob = nullptr;

/// Holds memory back from a job, so that the host and the next job have some even if this one takes all the rest.
class Reserve {
 public:
  Reserve() : held_(map(2 * kHeadroomBytes)) {
    void* headroom = held_ != nullptr ? held_ + kHeadroomBytes : map(kHeadroomBytes);
    leavesHeadroom_ = headroom != nullptr && munmap(headroom, kHeadroomBytes) == 0;
  }
  Reserve(const Reserve&) = delete;
  Reserve& operator=(const Reserve&) = delete;
  ~Reserve() {
    if (held_ != nullptr) {
      munmap(held_, kHeadroomBytes);
    }
  }

  bool leavesHeadroom() const { return leavesHeadroom_; }

 private:
  static std::byte* map(size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start != MAP_FAILED ? static_cast<std::byte*>(start) : nullptr;
  }

  std::byte* held_;
  bool leavesHeadroom_;
};

/// LLVM is not written for exceptions. An allocation that throws leaves its objects half changed, and destroying them
/// then crashes. So a job that is refused memory is dropped where it stands, and what it holds is leaked.
[[noreturn]] void refuseMemory(const char* reason = kNoMemory) {
  if (currentJob != nullptr) {
    currentJob->starvation = reason;
    std::longjmp(currentJob->start, 1);
  }
  throw std::bad_alloc();
}

void* allocateOrDropJob(size_t bytes, const auto& allocate) {
  if (bytes > kLargestAllocation && currentJob != nullptr) {
    refuseMemory(kTooLarge);
  }
  try {
    return allocate();
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a jump out of a handler would leak the exception.
  }
  refuseMemory();
}

// What LLVM's frames hold is leaked here too. That is the price of not ending the host.
void throwFatalError(void* /*unused*/, const char* reason, bool /*unused*/) {
  throw Error(Error::Cause::Internal, std::string("internal error, please report it: ") + reason);
}

void handleBadAlloc(void* /*unused*/, const char* /*unused*/, bool /*unused*/) { refuseMemory(); }

/// The handlers belong to Weft's private copy of LLVM, so no other in the process sees them.
void installErrorHandlers() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::install_fatal_error_handler(throwFatalError);
    llvm::install_bad_alloc_error_handler(handleBadAlloc);
  });
}

void* runJob(void* address) {
  Job& job = *static_cast<Job*>(address);
  const Reserve reserve;
  if (!reserve.leavesHeadroom()) {
    job.starvation = kNoMemory;
    return nullptr;
  }
  // The C library ends the process if it cannot allocate thread-local variables, so Weft's and those of exceptions
  // are touched while there is room.
  currentJob = &job;
  job.failure = std::current_exception();
  std::fesetenv(FE_DFL_ENV);
  if (setjmp(job.start) == 0) {
    try {
      job.work();
    } catch (const std::bad_alloc&) {
      job.starvation = kNoMemory;
    } catch (...) {
      job.failure = std::current_exception();
    }
  }
  currentJob = nullptr;
  return nullptr;
}

/// One of `mostCompilesAtOnce`.
class Turn {
 public:
  Turn() {
    while (sem_wait(&turns()) != 0) {
    }
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { sem_post(&turns()); }

 private:
  static sem_t& turns() {
    static sem_t semaphore;
    [[maybe_unused]] static const int once = sem_init(&semaphore, 0, mostCompilesAtOnce());
    return semaphore;
  }
};

pthread_t startThread(Job& job) {
  sigset_t hostSignals;
  sigfillset(&hostSignals);
  for (int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP}) {
    sigdelset(&hostSignals, fault);
  }
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  int refusal = pthread_attr_setsigmask_np(&attributes, &hostSignals);
  pthread_t thread{};
  refusal = refusal != 0 ? refusal : pthread_create(&thread, &attributes, runJob, &job);
  pthread_attr_destroy(&attributes);
  if (refusal != 0) {
    throw Error(Error::Cause::Resources,
                "the system refused the compiler a thread and its stack: " + std::generic_category().message(refusal));
  }
  return thread;
}

}  // namespace

unsigned mostCompilesAtOnce() {
  static const unsigned most = [] {
    // They may take a quarter of the address space.
    constexpr rlim_t kShare = 4 * (kStackBytes + 2 * kHeadroomBytes);
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    return std::clamp<rlim_t>(limit.rlim_cur / kShare, 2, std::max(std::thread::hardware_concurrency(), 8U));
  }();
  return most;
}

void runIsolated(const std::function<void()>& work) {
  if (currentJob != nullptr) {
    work();
    return;
  }
  installErrorHandlers();
  Job job{work};
  {
    const Turn turn;
    pthread_join(startThread(job), nullptr);
  }
  if (job.starvation != nullptr) {
    throw Error(Error::Cause::Resources, job.starvation);
  }
  if (job.failure) {
    std::rethrow_exception(job.failure);
  }
}

// The linker sends `operator new` here, for Weft and its LLVM alone.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void* __real__Znwm(size_t bytes);
void* __real__Znam(size_t bytes);
void* __real__ZnwmSt11align_val_t(size_t bytes, std::align_val_t alignment);
void* __real__ZnwmSt11align_val_tRKSt9nothrow_t(size_t bytes, std::align_val_t alignment, const std::nothrow_t& tag);

void* __wrap__Znwm(size_t bytes) {
  return allocateOrDropJob(bytes, [&] { return __real__Znwm(bytes); });
}
void* __wrap__Znam(size_t bytes) {
  return allocateOrDropJob(bytes, [&] { return __real__Znam(bytes); });
}
void* __wrap__ZnwmSt11align_val_t(size_t bytes, std::align_val_t alignment) {
  return allocateOrDropJob(bytes, [&] { return __real__ZnwmSt11align_val_t(bytes, alignment); });
}
void* __wrap__ZnwmSt11align_val_tRKSt9nothrow_t(size_t bytes, std::align_val_t alignment, const std::nothrow_t& tag) {
  return allocateOrDropJob(bytes, [&] { return __real__ZnwmSt11align_val_tRKSt9nothrow_t(bytes, alignment, tag); });
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace weft::compiler

// LLVM would otherwise use the strings of the shared C++ library, whose `operator new` the linker cannot reach.
template class std::basic_string<char>;
