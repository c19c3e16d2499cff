#include "platform/writing.h"

#include <poll.h>
#include <pthread.h>
#include <stdio_ext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cwchar>

#include "executors/system/waiting.h"

namespace weft::platform {
namespace {

using namespace std::chrono_literals;

/// A failed write sends its signal to the thread that made it. While this lives, that is held back and then dropped.
class NoWriteSignals {
 public:
  NoWriteSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGPIPE);
    sigaddset(&signals_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals_, &previousMask_);
    sigset_t pending;
    sigpending(&pending);
    for (const int number : {SIGPIPE, SIGXFSZ}) {
      if (sigismember(&pending, number) == 1) {
        sigdelset(&signals_, number);  // It is the host's.
      }
    }
  }
  NoWriteSignals(const NoWriteSignals&) = delete;
  NoWriteSignals& operator=(const NoWriteSignals&) = delete;
  ~NoWriteSignals() {
    const int error = errno;
    constexpr timespec kAtOnce{};
    while (sigtimedwait(&signals_, nullptr, &kAtOnce) > 0) {
    }
    pthread_sigmask(SIG_SETMASK, &previousMask_, nullptr);
    errno = error;
  }

 private:
  sigset_t signals_{};
  sigset_t previousMask_{};
};

/// Where order or text would be lost, long enough for a thread that has lost its core to get it back.
constexpr auto kLongPatience = 200ms;
/// For each line of a kernel's.
constexpr auto kShortPatience = 200us;

/// A thread that is printing soon lets go. One that does not may be waiting for this one.
bool tryToLock(std::FILE* stream, executors::Clock::duration patience) {
  return executors::spinUntil(patience, [&] { return ftrylockfile(stream) == 0; });
}

void flush(std::FILE* stream, executors::Clock::duration patience) {
  if (__fpending(stream) > 0 && tryToLock(stream, patience)) {
    const NoWriteSignals quiet;
    std::fflush(stream);
    funlockfile(stream);
  }
}

/// For a stream that the host has made over memory or over functions of its own.
bool writeInto(std::FILE* stream, std::string_view text) {
  if (!tryToLock(stream, kLongPatience)) {
    return false;
  }
  const bool isWritten = std::fwide(stream, 0) > 0
                             ? std::fwprintf(stream, L"%.*s", static_cast<int>(text.size()), text.data()) >= 0
                             : std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  std::fflush(stream);
  funlockfile(stream);
  return isWritten;
}

}  // namespace

bool writeFully(int descriptor, std::string_view text) {
  const NoWriteSignals quiet;
  while (!text.empty()) {
    if (const ssize_t written = write(descriptor, text.data(), text.size()); written > 0) {
      text.remove_prefix(written);
    } else if (written < 0 && errno == EAGAIN) {
      pollfd room{.fd = descriptor, .events = POLLOUT};
      poll(&room, 1, -1);
    } else if (written == 0 || errno != EINTR) {
      return false;
    }
  }
  return true;
}

void flushHostOutput(std::FILE* stream) { flush(stream, kLongPatience); }

bool writeBehind(std::FILE* stream, std::string_view text) {
  const int descriptor = fileno_unlocked(stream);
  if (descriptor < 0) {
    return writeInto(stream, text);
  }
  flush(stream, kShortPatience);
  return writeFully(descriptor, text);
}

}  // namespace weft::platform
