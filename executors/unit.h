#pragma once

#include <mutex>
#include <optional>

#include "executors/job.h"
#include "executors/system/threads.h"

namespace weft::executors {

/// One compute unit of a pool: the right to run, and a worker that uses it unless a host thread has borrowed it.
struct alignas(128) Unit {
  /// What `mailbox` holds but for the address of a seat that is waiting to be taken.
  static constexpr uintptr_t kFree = 0;
  static constexpr uintptr_t kBusy = 1;
  static constexpr uintptr_t kSeeBacklog = 2;

  static uintptr_t invitationTo(const Seat* seat) { return reinterpret_cast<uintptr_t>(seat); }
  /// Null if `message` is no invitation.
  static Seat* seatIn(uintptr_t message) {
    return message > kSeeBacklog ? reinterpret_cast<Seat*>(message) : nullptr;  // NOLINT(performance-no-int-to-ptr)
  }

  bool change(uintptr_t from, uintptr_t to) {
    return mailbox.load() == from && mailbox.compare_exchange_strong(from, to);
  }
  bool hasMessage() const { return mailbox.load() > kBusy; }
  /// Makes the unit busy if it has a message, and returns that, or else `kFree`.
  uintptr_t accept() {
    const uintptr_t message = mailbox.load();
    return message > kBusy && change(message, kBusy) ? message : kFree;
  }

  std::atomic<uintptr_t> mailbox = kFree;
  std::atomic<bool> isLent = false;
  std::atomic<bool> isAsleep = false;
  Signal alarm;

  alignas(64) std::atomic<bool> hasThread = false;
  std::mutex starting;
  std::optional<Thread> thread;

  alignas(64) Workspace workspace;  ///< Of whichever thread has made the unit busy.
};

}  // namespace weft::executors
