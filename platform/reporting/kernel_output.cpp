#include "platform/reporting/kernel_output.h"

#include <stdio_ext.h>
#include <unistd.h>

#include <climits>
#include <mutex>
#include <string>

#include "executors/system/per_process.h"
#include "platform/writing.h"

namespace weft::platform {
namespace {

/// Whether the host's own output would appear at once, which shows how far a kernel got before it crashed or hung.
bool isPrompt(std::FILE* stream) {
  const size_t bufferBytes = __fbufsize(stream);
  return __flbf(stream) != 0 || bufferBytes == 1 || (bufferBytes == 0 && isatty(fileno_unlocked(stream)) != 0);
}

/// Stands in for the buffer of `stdout`, which the host may keep locked while it waits for the kernel.
class Output {
 public:
  bool print(std::string_view text) {
    const std::lock_guard lock(mutex_);
    // A pipe keeps that much together even if other processes write to it.
    const bool hasRoom = pending_.size() + text.size() <= PIPE_BUF || write();
    if (pending_.empty() && isPrompt(stdout)) {
      return writeBehind(stdout, text) && hasRoom;
    }
    pending_ += text;
    return hasRoom;
  }

  void flush() {
    const std::lock_guard lock(mutex_);
    write();
  }

 private:
  bool write() {
    const bool isWritten = pending_.empty() || writeBehind(stdout, pending_);
    pending_.clear();
    return isWritten;
  }

  std::mutex mutex_;
  std::string pending_;
};

executors::PerProcess<Output> output;

}  // namespace

bool printKernelOutput(std::string_view text) { return output.get().print(text); }

void flushKernelOutput() { output.get().flush(); }

}  // namespace weft::platform
