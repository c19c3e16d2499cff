#include "executors/backlog.h"

#include <algorithm>
#include <mutex>

namespace weft::executors {

void Backlog::add(Seat& seat, bool isOfWholeTeam) {
  const std::lock_guard lock(mutex_);
  seats_[seat.sponsor == nullptr ? kFirstOfJob : isOfWholeTeam ? kOfWholeTeam : kOther].push_back(&seat);
  ++count_;
}

Seat* Backlog::take(const std::function<bool(const Seat&)>& test) {
  constexpr size_t kFew = 16;
  if (isEmpty()) {
    return nullptr;
  }
  const std::lock_guard lock(mutex_);
  for (std::deque<Seat*>& seats : seats_) {
    const auto end = seats.begin() + std::min(seats.size(), kFew);
    if (const auto found = std::find_if(seats.begin(), end, [&](const Seat* each) { return test(*each); });
        found != end) {
      Seat* seat = *found;
      seats.erase(found);
      --count_;
      return seat;
    }
  }
  return nullptr;
}

bool Backlog::remove(const Seat* seat) {
  if (isEmpty()) {
    return false;
  }
  const std::lock_guard lock(mutex_);
  const bool wasHere = std::erase(seats_[kOfWholeTeam], seat) + std::erase(seats_[kOther], seat) > 0;
  count_ -= wasHere ? 1 : 0;
  return wasHere;
}

}  // namespace weft::executors
