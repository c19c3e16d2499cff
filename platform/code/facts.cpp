#include "platform/code/facts.h"

#include "platform/code/record.h"

namespace weft::platform {
namespace {

using Kind = compiler::Argument::Kind;

/// A value that lasts this many launches belongs to a phase of the program, and the next may last as long.
constexpr uint64_t kSteadyLaunches = 4;

}  // namespace

Assumptions::Assumptions(const compiler::KernelSignature& kernel, const Facts& facts, Depth depth,
                         const std::vector<bool>& isUnsteady) {
  // A quick variant serves every launch that it can. Another turns away a launch of which more is true, which then
  // earns a variant of its own.
  const bool knowsShape = depth >= Depth::Shape;
  const uint64_t cheap = facts.words[Facts::kFlags] & (Facts::kSmallIds | Facts::kSmallBuffers);
  // Only full variants gain by alignment.
  const uint64_t flags = assume(facts, Facts::kFlags,
                                depth >= Depth::Values ? UINT64_MAX
                                : knowsShape           ? ~Facts::kAlignedBuffers
                                                       : cheap);
  unpacked_.hasAlignedBuffers = (flags & Facts::kAlignedBuffers) != 0;
  unpacked_.hasSmallIds = (flags & Facts::kSmallIds) != 0;
  unpacked_.hasSmallBuffers = (flags & Facts::kSmallBuffers) != 0;
  unpacked_.hasUniformGroups = (flags & Facts::kUniformGroups) != 0 || kernel.needsUniformGroups;
  unpacked_.hasZeroOffset = (flags & Facts::kZeroOffset) != 0;
  unpacked_.localSize = knowsShape ? assumeSize(facts, Facts::kLocalSize) : kernel.requiredLocalSize;
  unpacked_.hasFewItems = (flags & Facts::kFewItems) != 0;
  if (depth == Depth::Cheap) {
    return;
  }

  const auto isSteady = [&](size_t word) {
    return depth >= Depth::Values && (isUnsteady.empty() || !isUnsteady[word]);
  };
  if (isSteady(Facts::kGlobalSize) && isSteady(Facts::kGlobalSize + 1) && isSteady(Facts::kGlobalSize + 2)) {
    unpacked_.globalSize = assumeSize(facts, Facts::kGlobalSize);
  }
  size_t word = Facts::kFirstArgument;
  for (const compiler::Argument& argument : kernel.arguments) {
    compiler::ArgumentFacts& known = unpacked_.arguments.emplace_back();
    const bool isScalar = argument.kind == Kind::LocalPointer || (argument.kind == Kind::Value && argument.size <= 8);
    if (argument.kind == Kind::Sampler || (isScalar && isSteady(word))) {
      known.value = assume(facts, word);
    } else if (argument.kind == Kind::Image) {
      known.value = assume(facts, word, ~Facts::kDistinct);
    }
    if (depth >= Depth::Distinctness && (argument.kind == Kind::GlobalPointer ||
                                         argument.kind == Kind::ConstantPointer || argument.kind == Kind::Image)) {
      known.isDistinct = assume(facts, word, Facts::kDistinct & (knowsShape ? UINT64_MAX : facts.words[word])) != 0;
    }
    if (knowsShape && (argument.kind == Kind::GlobalPointer || argument.kind == Kind::ConstantPointer)) {
      known.addressBits = assume(facts, word, Facts::kAddressBits);
    }
    ++word;
  }
  if (depth == Depth::Contents) {
    contents_ = facts.contents;
    for (RecordReader reader(contents_); !reader.isAtEnd();) {
      const uint64_t index = reader.nextNumber();
      unpacked_.arguments.at(index).contents = reader.next();
    }
  }
}

uint64_t Assumptions::assume(const Facts& facts, size_t word, uint64_t mask) {
  return conditions_.emplace_back(Condition{word, mask, facts.words[word] & mask}).value;
}

Size3 Assumptions::assumeSize(const Facts& facts, size_t first) {
  return {assume(facts, first), assume(facts, first + 1), assume(facts, first + 2)};
}

Facts FactHistory::latest() const {
  Facts facts(runs_.size() - Facts::kFirstArgument);
  std::ranges::transform(runs_, facts.words.begin(), &Run::value);
  return facts;
}

void FactHistory::compareWith(const Recipe& earlier) {
  for (size_t word = 0; word < runs_.size(); ++word) {
    isUnsteady_[word] = isUnsteady_[word] || earlier.isUnsteady[word] || earlier.facts.words[word] != runs_[word].value;
  }
}

bool FactHistory::observe(const Facts& facts) {
  bool isNew = false;
  if (runs_.empty()) {
    isUnsteady_.resize(facts.words.size());
    runs_.reserve(facts.words.size());
    for (const uint64_t value : facts.words) {
      runs_.push_back({value, 0});
    }
  }
  for (size_t word = 0; word < runs_.size(); ++word) {
    if (runs_[word].value != facts.words[word]) {
      isNew |= word < Facts::kGlobalSize || !isUnsteady_[word];
      isUnsteady_[word] = isUnsteady_[word] || launches_ - runs_[word].firstLaunch < kSteadyLaunches;
      runs_[word] = {facts.words[word], launches_};
    }
  }
  ++launches_;
  return isNew;
}

}  // namespace weft::platform
