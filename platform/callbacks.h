#pragma once

// Callbacks that a command brings about. They run on threads of their own: the thread that ends the command may hold a
// lock of the application's, and so may one that waits for it.

#include <exception>
#include <functional>

namespace weft::platform {

/// While one lives, a callback is owed to the application, and `awaitDueCallbacks` waits.
class DueCallback {
 public:
  DueCallback();
  DueCallback(const DueCallback& /*other*/) : DueCallback() {}
  DueCallback& operator=(const DueCallback&) = delete;
  ~DueCallback();

  void run(const std::function<void()>& callback) const;
};

/// Hands `callback` to `post`, which is one of service_threads.h. If the system refuses, it is called at once.
template <typename Callback>
void deliver(void (*post)(std::function<void()>), const Callback& callback) {
  struct Delivery {
    DueCallback due;  ///< It outlives `function`, whose references may be an object's last.
    std::function<void()> function;

    void operator()() const { due.run(function); }
  };
  try {
    post(Delivery{{}, callback});
  } catch (const std::exception&) {
    callback();
  }
}

/// Waits for the callbacks that are due, as `exit` does too. It gives up on one that does not return in time, since
/// that may be waiting for the caller.
void awaitDueCallbacks();

}  // namespace weft::platform
