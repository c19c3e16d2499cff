#include "platform/reporting/hints.h"

#include <unistd.h>

#include <atomic>

#include "platform/reporting/signals.h"
#include "platform/settings.h"
#include "platform/writing.h"

namespace weft::platform {
namespace {

enum class Stage { Start, Refused, Over };

std::atomic<Stage> stage = Stage::Start;

[[gnu::destructor]] void giveHint() {
  if (stage.exchange(Stage::Over) == Stage::Refused) {
    writeFully(STDERR_FILENO, "weft: the program asked for a GPU and got none; with --as-gpu, Weft answers as one\n");
  }
}

void hintAndDie(int signal) {
  giveHint();
  raise(signal);
}

/// For the ways in which a program dies of having no device. A handler of the host's stays.
void replaceHandlers(sighandler_t from, sighandler_t to) {
  for (const int signal : {SIGABRT, SIGSEGV, SIGILL, SIGTRAP}) {
    if (struct sigaction action{}; __real_sigaction(signal, nullptr, &action) == 0 && action.sa_handler == from) {
      action.sa_handler = to;
      action.sa_flags = SA_RESETHAND;
      __real_sigaction(signal, &action, nullptr);
    }
  }
}

}  // namespace

void noteRefusedGpu() {
  if (Stage start = Stage::Start; settings().log.hints && stage.compare_exchange_strong(start, Stage::Refused)) {
    replaceHandlers(SIG_DFL, hintAndDie);
  }
}

void noteContext() {
  if (stage.exchange(Stage::Over) == Stage::Refused) {
    replaceHandlers(hintAndDie, SIG_DFL);
  }
}

}  // namespace weft::platform
