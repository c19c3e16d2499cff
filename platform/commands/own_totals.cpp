#include "platform/commands/own_totals.h"

#include <atomic>
#include <cstring>
#include <limits>
#include <system_error>

#include "platform/machine.h"

namespace weft::platform {

namespace {

using Operation = compiler::Total::Operation;

/// Filling and scanning a copy then take about an eighth of the thread's time. What the scan finds would each have been
/// an atomic update anyway.
constexpr std::chrono::duration<double, std::nano> kTimePerByte(0.4);
constexpr size_t kLargestCopy = size_t{32} << 20;
/// A larger one is given back when its thread falls idle, so it must also pay for fresh pages.
constexpr size_t kLargestKept = size_t{2} << 20;
constexpr auto kTimePerFreshByte = 5 * kTimePerByte;

bool paysToCopy(size_t bytes, executors::Clock::duration time, unsigned threads) {
  return bytes <= kLargestKept ? time >= kTimePerByte * bytes
                               : time >= kTimePerFreshByte * bytes && bytes <= kLargestCopy &&
                                     bytes * threads <= usableMemoryBytes() / 64;
}

/// Calls `use` with the value that changes nothing, which has the type of an element.
void withIdentity(const compiler::Total& total, const auto& use) {
  const auto ofType = [&]<typename Unsigned>(Unsigned zero) {
    using Limits = std::numeric_limits<std::make_signed_t<Unsigned>>;
    switch (total.operation) {
      case Operation::Min:
        return use(Limits::max());
      case Operation::Max:
        return use(Limits::min());
      case Operation::And:
      case Operation::UnsignedMin:
        return use(~zero);
      default:
        return use(zero);
    }
  };
  total.elementBytes == sizeof(uint32_t) ? ofType(uint32_t{}) : ofType(uint64_t{});
}

template <typename Element>
void update(Operation operation, Element& place, Element value) {
  const std::atomic_ref<Element> shared(place);
  if (operation == Operation::Add) {
    shared.fetch_add(value, std::memory_order_relaxed);
    return;
  }
  const auto combine = [&](Element old) -> Element {
    switch (operation) {
      case Operation::And:
        return old & value;
      case Operation::Or:
        return old | value;
      case Operation::Xor:
        return old ^ value;
      case Operation::Min:
      case Operation::UnsignedMin:
        return std::min(old, value);
      default:
        return std::max(old, value);
    }
  };
  Element old = shared.load(std::memory_order_relaxed);
  while (combine(old) != old && !shared.compare_exchange_weak(old, combine(old), std::memory_order_relaxed)) {
  }
}

/// As in a buffer, a small step past either end does no harm.
std::byte* startOf(executors::Arena& memory, size_t bytes) {
  return memory.reserve(bytes + 2 * kArenaMargin) + kArenaMargin;
}

}  // namespace

const Launch* OwnTotals::launchFor(const Launch& shared, const compiler::KernelSignature& kernel,
                                   const compiler::Totals& totals, std::span<const UnsharedBuffer> buffers,
                                   executors::Clock::duration time, unsigned threads) {
  if (totals != totals_) {
    merge();
    totals_ = totals;
  }
  for (size_t number = 0; number < totals.size() && totals[number].operation != Operation::None; ++number) {
    const auto buffer = std::ranges::find(buffers, totals[number].argument, &UnsharedBuffer::argument);
    if ((launch_.ownTotals >> number & 1) != 0 || buffer == buffers.end() ||
        !paysToCopy(buffer->extent.size(), time, threads)) {
      continue;
    }
    copies_[number].buffer = buffer->extent;
    std::byte* copy = nullptr;
    try {
      copy = startOf(copies_[number].memory, buffer->extent.size());
    } catch (const std::system_error&) {
      continue;  // This total stays atomic.
    }
    withIdentity(totals[number], [&]<typename Element>(Element identity) {
      std::fill_n(reinterpret_cast<Element*>(copy), buffer->extent.size() / sizeof identity, identity);
    });
    if (launch_.ownTotals == 0) {
      arguments_.emplace(std::span(shared.arguments, kernel.argumentBytes));
      launch_ = shared;
      launch_.arguments = arguments_->data();
    }
    std::memcpy(arguments_->data() + kernel.arguments[buffer->argument].offset, static_cast<const void*>(&copy),
                sizeof copy);
    launch_.ownTotals |= uint64_t{1} << number;
  }
  return launch_.ownTotals != 0 ? &launch_ : &shared;
}

void OwnTotals::trim() {
  for (Copy& copy : copies_) {
    copy.memory.trim(2 * kLargestKept);
  }
}

void OwnTotals::merge() {
  for (uint64_t owned = std::exchange(launch_.ownTotals, 0); owned != 0; owned &= owned - 1) {
    const compiler::Total& total = totals_[std::countr_zero(owned)];
    Copy& copy = copies_[std::countr_zero(owned)];
    withIdentity(total, [&]<typename Element>(Element identity) {
      const auto* own = reinterpret_cast<const Element*>(startOf(copy.memory, copy.buffer.size()));
      auto* shared = reinterpret_cast<Element*>(copy.buffer.first);  // NOLINT(performance-no-int-to-ptr)
      for (size_t index = 0; index < copy.buffer.size() / sizeof identity; ++index) {
        if (own[index] != identity) {
          update(total.operation, shared[index], own[index]);
        }
      }
    });
  }
}

}  // namespace weft::platform
