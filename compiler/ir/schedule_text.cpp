// A schedule as text. A new field needs a line in one `visitFields`, and nothing else.

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

#include "compiler/error.h"
#include "compiler/schedule.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The values that a field takes, each with its spelling.
template <typename Value>
struct Syntax {
  std::vector<std::pair<std::string, Value>> values;

  std::string spell(const Value& value) const {
    return find_if(values, [&](const auto& each) { return each.second == value; })->first;
  }

  std::optional<Value> read(StringRef text) const {
    const auto found = find_if(values, [&](const auto& each) { return text == each.first; });
    return found == values.end() ? std::nullopt : std::optional(found->second);
  }

  std::string describe() const { return join(make_first_range(values), ", "); }
};

struct UpTo {
  unsigned least;
  unsigned most;

  static std::string spell(unsigned value) { return std::to_string(value); }

  std::optional<unsigned> read(StringRef text) const {
    unsigned value = 0;
    return text.getAsInteger(10, value) || value < least || value > most ? std::nullopt : std::optional(value);
  }

  std::string describe() const { return spell(least) + " to " + spell(most); }
};

Syntax<bool> flag() { return {{{"0", false}, {"1", true}}}; }

Syntax<unsigned> lanes() { return {{{"1", 1}, {"2", 2}, {"4", 4}, {"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}}}; }

Syntax<Guessing> guessing() {
  return {{{"none", Guessing::Nothing}, {"ranges", Guessing::Ranges}, {"groups", Guessing::Groups}}};
}

Syntax<Axes> axes() {
  return {{{"xy", {0, 1, 2}},
           {"xz", {0, 2, 1}},
           {"yx", {1, 0, 2}},
           {"yz", {1, 2, 0}},
           {"zx", {2, 0, 1}},
           {"zy", {2, 1, 0}}}};
}

/// Three powers of two.
struct Box {
  using Sides = std::array<unsigned, 3>;

  bool (*isValid)(const Sides&);
  const char* description;

  static std::string spell(const Sides& sides) { return join(map_range(sides, UpTo::spell), "x"); }

  std::optional<Sides> read(StringRef text) const {
    SmallVector<StringRef, 3> words;
    text.split(words, 'x');
    Sides sides{};
    for (const auto& [side, word] : zip(sides, words)) {
      side = UpTo{1, 1 << 16}.read(word).value_or(0);
    }
    return words.size() == 3 && all_of(sides, std::has_single_bit<unsigned>) && isValid(sides) ? std::optional(sides)
                                                                                               : std::nullopt;
  }

  std::string describe() const { return description; }
};

constexpr Box kBundle{
    [](const Box::Sides& size) {
      return size == Box::Sides{1, 1, 1} || (size[0] >= 2 && uint64_t{size[0]} * size[1] <= 64 && size[2] <= 16);
    },
    "1x1x1, or LANESxCOLUMNSxROWS in powers of two, with 2 to 64 lanes, at most 64 in a row and at most 16 rows"};

constexpr Box kTile{[](const Box::Sides& size) { return uint64_t{size[0]} * size[1] * size[2] <= 16384; },
                    "three powers of two such as 256x32x1, with a product of at most 16384"};

void visitFields(FixedLoopSchedule& loop, auto visit) { visit("unroll", loop.unrolls, flag()); }

void visitFields(LoopSchedule& loop, auto visit) {
  visit("flatten", loop.flattens, flag());
  visit("strip", loop.strip, UpTo{0, 4096});
  visit("unroll", loop.unroll, UpTo{1, 32});
  visit("prefetch", loop.prefetch, UpTo{0, 4096});
  visit("keep", loop.keepsReads, flag());
  visit("words", loop.readsWords, flag());
  visit("agree", loop.agreement, UpTo{0, 64});
  visit("split", loop.endsRegion, flag());
}

void visitFields(GraphSchedule& graph, auto visit) { visit("pack", graph.packs, flag()); }

void visitFields(RegionSchedule& region, auto visit) {
  visit("turn", region.isTurned, flag());
  visit("batch", region.batch, UpTo{0, 64});
  visit("bundle", region.bundle, kBundle);
  visit("remainder", region.remainder, lanes());
  visit("guesses", region.guesses, guessing());
  visit("skip", region.skip, UpTo{0, 100'000});
  visit("unmasked", region.unmasked, UpTo{0, 100'000});
  visit("call", region.isCalled, flag());
}

void visitFields(Schedule& schedule, auto visit) {
  visit("inline", schedule.inlining, UpTo{0, 1 << 22});
  visit("merge", schedule.mergesGroups, flag());
  visit("scalarize", schedule.scalarizes, flag());
  visit("sub-group-lanes", schedule.hasSubGroupsInLanes, flag());
  visit("axes", schedule.axes, axes());
  visit("tile", schedule.tile, kTile);
  visit("prefetch", schedule.prefetch, UpTo{0, 1 << 20});
  visit("interleave", schedule.interleaves, flag());
}

void visitParts(Schedule& schedule, auto visit) {
  visit("fixed", schedule.fixedLoops);
  visit("loop", schedule.loops);
  visit("graph", schedule.graphs);
  visit("region", schedule.regions);
}

[[noreturn]] void refuse(StringRef word, const std::string& choices) {
  throw Error(Error::Cause::Options, "a schedule cannot have " + word.str() + ": use " + choices);
}

/// Sets the field that `assignment` names. `word` is what was written, and `more` what else the name might have been.
void assign(auto& fields, StringRef assignment, StringRef word, const std::string& more = "") {
  const auto [name, value] = assignment.split('=');
  SmallVector<StringRef> names;
  visitFields(fields, [&](StringRef known, auto& field, const auto& syntax) {
    names.push_back(known);
    if (name != known) {
      return;
    }
    field = syntax.read(value);
    if (!field) {
      refuse(word, syntax.describe());
    }
  });
  if (!is_contained(names, name)) {
    refuse(word, join(names, ", ") + more);
  }
}

}  // namespace

Schedule Schedule::parse(std::string_view text) {
  Schedule schedule;
  SmallVector<StringRef> words;
  SplitString(text, words, " ,\t\r\n");
  for (const StringRef word : words) {
    const std::string lower = word.lower();
    bool isOfAPart = false;
    std::string parts;
    visitParts(schedule, [&](StringRef kind, auto& numbered) {
      parts += ", " + kind.str() + "N.FIELD";
      auto [part, assignment] = StringRef(lower).split('.');
      unsigned number = 0;
      if (part.consume_front(kind) && (part.empty() || (!part.getAsInteger(10, number) && number != 0))) {
        isOfAPart = true;
        assign(numbered[number], assignment, word);
      }
    });
    if (!isOfAPart) {
      assign(schedule, lower, word, parts);
    }
  }
  return schedule;
}

std::string Schedule::text() const {
  Schedule schedule = *this;
  SmallVector<std::string> words;
  const auto spell = [&](const std::string& prefix, auto& fields) {
    visitFields(fields, [&](const char* name, const auto& field, const auto& syntax) {
      if (field) {
        words.push_back(prefix + name + "=" + syntax.spell(*field));
      }
    });
  };
  spell("", schedule);
  visitParts(schedule, [&](const char* kind, auto& numbered) {
    for (auto& [number, part] : numbered) {
      spell(kind + (number == 0 ? "" : std::to_string(number)) + ".", part);
    }
  });
  return join(words, " ");
}

}  // namespace weft::compiler
