#include "compiler/isolation.h"

#include <llvm/Support/ErrorHandling.h>
#include <pthread.h>

#include <cfenv>
#include <csignal>
#include <exception>
#include <mutex>
#include <system_error>

#include "compiler/error.h"

namespace weft::compiler {
namespace {

/// Enough for any source within the front end's limits. Only the pages that are used take memory.
constexpr size_t kStackBytes = size_t{256} << 20;

thread_local bool isIsolated = false;

struct Job {
  const std::function<void()>& work;
  std::exception_ptr failure;
};

// LLVM has no clean-ups for exceptions, so what its frames hold is leaked. That is the price of not ending the host.
void throwFatalError(void* /*unused*/, const char* reason, bool /*unused*/) {
  throw Error(Error::Cause::Internal, std::string("internal error, please report it: ") + reason);
}

void throwBadAlloc(void* /*unused*/, const char* /*unused*/, bool /*unused*/) { throw std::bad_alloc(); }

/// The handlers belong to Weft's private copy of LLVM, so no other in the process sees them.
void installErrorHandlers() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::install_fatal_error_handler(throwFatalError);
    llvm::install_bad_alloc_error_handler(throwBadAlloc);
  });
}

void* runJob(void* address) {
  Job& job = *static_cast<Job*>(address);
  isIsolated = true;
  std::fesetenv(FE_DFL_ENV);
  try {
    job.work();
  } catch (const std::bad_alloc&) {
    job.failure = std::make_exception_ptr(Error(Error::Cause::Resources, "the compiler ran out of memory"));
  } catch (...) {
    job.failure = std::current_exception();
  }
  return nullptr;
}

pthread_t startThread(Job& job) {
  sigset_t hostSignals;
  sigfillset(&hostSignals);
  for (int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP}) {
    sigdelset(&hostSignals, fault);
  }
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_attr_setsigmask_np(&attributes, &hostSignals);
  pthread_t thread;
  const int refusal = pthread_create(&thread, &attributes, runJob, &job);
  pthread_attr_destroy(&attributes);
  if (refusal != 0) {
    throw Error(Error::Cause::Resources,
                "the system refused the compiler a thread and its stack: " + std::generic_category().message(refusal));
  }
  return thread;
}

}  // namespace

void runIsolated(const std::function<void()>& work) {
  if (isIsolated) {
    work();
    return;
  }
  installErrorHandlers();
  Job job{work};
  pthread_join(startThread(job), nullptr);
  if (job.failure) {
    std::rethrow_exception(job.failure);
  }
}

}  // namespace weft::compiler
