#include "executors/system/threads.h"

#include <link.h>
#include <sched.h>

#include <array>
#include <csignal>
#include <string>
#include <system_error>
#include <tuple>

#include "executors/system/folders.h"

namespace weft::executors {
namespace {

/// Room for 8,192 processors, the most that Linux can be built for.
using CpuMask = std::array<cpu_set_t, 8>;

/// The C library takes every library's thread-local variables out of a thread's stack, and some more for itself.
size_t stackOverhead() {
  size_t bytes = size_t{512} << 10;
  const auto add = [](dl_phdr_info* library, size_t /*size*/, void* total) {
    for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
      *static_cast<size_t*>(total) += segment.p_type == PT_TLS ? segment.p_memsz + segment.p_align : 0;
    }
    return 0;
  };
  dl_iterate_phdr(add, &bytes);
  return bytes;
}

void confineTo(const CpuList& cpus) {
  CpuMask mask{};
  for (const unsigned cpu : cpus) {
    CPU_SET_S(cpu, sizeof mask, mask.data());
  }
  // This fails if the processors have since been taken from the process. The inherited mask then serves.
  sched_setaffinity(0, sizeof mask, mask.data());
}

sigset_t asynchronousSignals() {
  sigset_t signals;
  sigfillset(&signals);
  // A fault in a kernel should reach the host's crash handler, as one in its own code would.
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS}) {
    sigdelset(&signals, fault);
  }
  return signals;
}

}  // namespace

CpuList allowedCpus() {
  CpuMask mask{};
  const auto addThread = [&](pid_t thread) {
    if (CpuMask own{}; sched_getaffinity(thread, sizeof own, own.data()) == 0) {
      CPU_OR_S(sizeof mask, mask.data(), mask.data(), own.data());
    }
  };
  addThread(0);
  for (const std::string& task : namesInFolder("/proc/self/task")) {
    addThread(static_cast<pid_t>(std::strtol(task.c_str(), nullptr, 10)));
  }
  CpuList cpus;
  for (unsigned cpu = 0; cpu < sizeof mask * 8; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) {
      cpus.push_back(cpu);
    }
  }
  return cpus.empty() ? CpuList{0} : cpus;
}

size_t spareStackBytes() {
  thread_local const std::span<std::byte> stack = [] {
    pthread_attr_t attributes;
    void* lowest = nullptr;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
      pthread_attr_getstack(&attributes, &lowest, &size);
      pthread_attr_destroy(&attributes);
    }
    return std::span(static_cast<std::byte*>(lowest), size);
  }();
  const size_t spare =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - reinterpret_cast<uintptr_t>(stack.data());
  return spare < stack.size() ? spare : 0;
}

Thread::Thread(const Options& options, std::function<void()> body)
    : name_(options.name), cpus_(options.cpus.begin(), options.cpus.end()), body_(std::move(body)) {
  // Libraries that are loaded later take none of it.
  static const size_t kStackOverhead = stackOverhead();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, options.stackBytes + kStackOverhead);
  const sigset_t blocked = asynchronousSignals();
  int error = pthread_attr_setsigmask_np(&attributes, &blocked);
  error = error != 0 ? error : pthread_create(&thread_, &attributes, enter, this);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), std::string("cannot start a thread for ") + name_);
  }
  // The host may use up its memory as soon as the call that needed this thread has returned.
  hasStarted_.awaitChange(0);
}

Thread::~Thread() { pthread_join(thread_, nullptr); }

void* Thread::enter(void* self) {
  Thread& thread = *static_cast<Thread*>(self);
  pthread_setname_np(pthread_self(), thread.name_);
  if (!thread.cpus_.empty()) {
    confineTo(thread.cpus_);
  }
  std::fesetenv(FE_DFL_ENV);
  // The C library ends the process if it cannot allocate thread-local variables, so they are not left until an
  // exception says that memory has run out.
  std::ignore = std::current_exception();
  spareStackBytes();
  thread.hasStarted_.raise();
  thread.body_();
  return nullptr;
}

}  // namespace weft::executors
