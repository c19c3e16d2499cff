#pragma once

#include <map>
#include <string>
#include <vector>

#include "executors/system/waiting.h"
#include "platform/code/facts.h"

namespace weft::platform {

using executors::Clock;

/// What earlier processes learnt of one kernel.
struct Lesson {
  /// How long it has run in quick variants since its last full one, and had compiles thrown away.
  Clock::duration lost{};
  /// What must have been lost before a launch waits: as long as the compile is known to take, at the least.
  Clock::duration needed{};
  /// Of the full variants that were compiled or wanted, oldest first.
  std::vector<Recipe> recipes;
};

/// The lessons of a program's kernels, by name. It is kept in the disk cache, and the program with it.
using Ledger = std::map<std::string, Lesson, std::less<>>;

std::string formatLedger(std::string_view programDigest, const Ledger& ledger);
/// Empty unless `entry` is whole and fits the program.
Ledger parseLedger(std::string_view entry, const compiler::Program& program);

Ledger readLedger(std::string_view programDigest, const compiler::Program& program);
void writeLedger(std::string_view programDigest, const compiler::Program& program, const Ledger& ledger);
/// The programs that have one.
std::vector<std::string> listLedgers();
std::optional<compiler::Program> programOfLedger(std::string_view programDigest);

}  // namespace weft::platform
