#include "platform/callbacks.h"

#include <pthread.h>

#include <cstdlib>

#include "executors/system/waiting.h"

namespace weft::platform {
namespace {

using namespace std::chrono_literals;
using executors::Clock;

/// After a release a callback can still finish, but after `exit` it cannot.
constexpr Clock::duration kPatience = 1s;
constexpr Clock::duration kPatienceAtExit = 10s;

std::atomic<int64_t> dueCount = 0;
std::atomic<int64_t> returnedCount = 0;
thread_local bool runsCallbacks = false;

// The child of a `fork` has none of the threads that would deliver them.
[[gnu::constructor]] void forgetAfterFork() {
  pthread_atfork(nullptr, nullptr, [] { dueCount = 0; });
}

void await(Clock::duration patience) {
  if (runsCallbacks) {
    return;
  }
  int64_t returned = returnedCount;
  // Those that fall due from now on renew no patience, or callbacks that keep causing more would use it for ever.
  const int64_t backlogEnd = returned + dueCount;
  Clock::time_point deadline = Clock::now() + patience;
  while (dueCount > 0 && Clock::now() < deadline) {
    std::this_thread::sleep_for(100us);
    if (returned < backlogEnd && returned != returnedCount) {
      returned = returnedCount;
      deadline = Clock::now() + patience;
    }
  }
}

}  // namespace

DueCallback::DueCallback() {
  ++dueCount;
  // As late as possible, so as to precede the host's static destructors. `atexit` does nothing in the driver.
  static std::atomic<bool> holdsExit = false;
  if (!holdsExit && !holdsExit.exchange(true)) {
    holdsExit = on_exit([](int /*status*/, void* /*data*/) { await(kPatienceAtExit); }, nullptr) == 0;
  }
}

DueCallback::~DueCallback() { --dueCount; }

void DueCallback::run(const std::function<void()>& callback) const {
  runsCallbacks = true;
  callback();
  ++returnedCount;
}

void awaitDueCallbacks() { await(kPatience); }

}  // namespace weft::platform
