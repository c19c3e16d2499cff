#include "compiler/cost/spills.h"

#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr size_t kNever = SIZE_MAX;

/// A value is made or used.
struct Event {
  const Value* value;
  unsigned registers;
  bool isMade;
  size_t nextUse = kNever;
};

void findNextUses(MutableArrayRef<Event> events) {
  DenseMap<const Value*, size_t> nextUse;
  for (size_t index = events.size(); index-- > 0;) {
    Event& event = events[index];
    event.nextUse = nextUse.lookup_or(event.value, kNever);
    nextUse[event.value] = event.isMade ? kNever : index;
  }
}

class RegisterFile {
 public:
  explicit RegisterFile(unsigned available) : available_(available) {}

  /// Returns the operations that `event` costs.
  double apply(const Event& event) {
    Held held{.value = event.value, .registers = event.isMade ? event.registers : 0, .isSaved = !event.isMade};
    if (const auto* found = find_if(held_, [&](const Held& each) { return each.value == event.value; });
        found != held_.end()) {
      held = *found;
      held_.erase(found);
    }
    const double reloading = tuning::kReload * (event.registers - held.registers);
    if (event.nextUse != kNever) {
      held.registers = event.registers;
      held.nextUse = event.nextUse;
      held_.insert(partition_point(held_, [&](const Held& each) { return each.nextUse < held.nextUse; }), held);
    }
    return reloading + makeRoom();
  }

 private:
  struct Held {
    const Value* value;
    unsigned registers;
    bool isSaved;
    size_t nextUse = kNever;
  };

  double makeRoom() {
    double operations = 0;
    unsigned inUse = sum_of(map_range(held_, [](const Held& each) { return each.registers; }), 0U);
    while (inUse > available_) {
      Held& last = held_.back();
      const unsigned freed = std::min(last.registers, inUse - available_);
      operations += last.isSaved ? 0 : tuning::kSpill * freed;
      inUse -= freed;
      last.registers -= freed;
      if (last.registers == 0) {
        held_.pop_back();
      }
    }
    return operations;
  }

  const unsigned available_;
  SmallVector<Held> held_;  ///< In order of their next use.
};

}  // namespace

double countSpills(ArrayRef<const Instruction*> code, bool repeats, unsigned available,
                   function_ref<unsigned(const Value*)> registersOf) {
  SmallVector<Event> events;
  auto note = [&](const Value* value, bool isMade) {
    if (const unsigned registers = registersOf(value)) {
      events.push_back({value, registers, isMade});
    }
  };
  const SmallPtrSet<const Value*, 32> own(from_range, code);
  for (const Instruction* instruction : code) {
    for (const Value* operand : instruction->operands()) {
      if (!isa<PHINode>(instruction) || own.contains(operand)) {
        note(operand, false);
      }
    }
    note(instruction, true);
  }
  // Of three rounds of a loop, the middle one has a past and a future.
  const size_t length = events.size();
  for (size_t index = 0; repeats && index < 2 * length; ++index) {
    events.push_back(events[index]);
  }
  findNextUses(events);
  RegisterFile file(available);
  auto run = [&](ArrayRef<Event> round) {
    return sum_of(map_range(round, [&](const Event& event) { return file.apply(event); }), 0.0);
  };
  const double first = run(ArrayRef(events).take_front(length));
  return repeats ? run(ArrayRef(events).slice(length, length)) : first;
}

}  // namespace weft::compiler
