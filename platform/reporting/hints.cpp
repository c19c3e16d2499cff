#include "platform/reporting/hints.h"

#include <atomic>

#include "platform/reporting/log.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

std::atomic<bool> wasRefusedGpu = false;
std::atomic<bool> hasMadeContext = false;

[[gnu::destructor]] void giveHint() {
  if (wasRefusedGpu && !hasMadeContext && settings().log.hints) {
    log("the program asked for a GPU and got none; with --as-gpu, Weft answers as one");
  }
}

}  // namespace

void noteRefusedGpu() { wasRefusedGpu = true; }

void noteContext() { hasMadeContext = true; }

}  // namespace weft::platform
