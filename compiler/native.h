#pragma once

// Portable IR to native code. Every function here may be called from any thread, and throws `Error`.

#include <memory>
#include <string>
#include <string_view>

#include "compiler/abi.h"
#include "compiler/program.h"
#include "compiler/variant.h"

namespace weft::compiler {

/// A buffer that the kernel touches only to update it atomically, always in one way and never reading the result. Each
/// worker may then update a copy of its own, and merge that afterwards.
struct Total {
  enum class Operation : uint16_t { None, Add, And, Or, Xor, Min, Max, UnsignedMin, UnsignedMax };
  Operation operation = Operation::None;
  uint16_t elementBytes = 0;
  uint32_t argument = 0;
  bool operator==(const Total&) const = default;
};
using Totals = std::array<Total, 4>;

/// What a compiled kernel needs from its executor.
struct KernelNeeds {
  uint64_t localBytes = 0;         ///< The same in every variant, and aligned.
  uint64_t localBytesPerItem = 0;  ///< The same in every variant of one form.
  uint64_t stackBytes = 0;         ///< For one call, host functions such as `printf` included.
  bool waits = false;              ///< Item form: it calls `barrier`, `meetSubGroup` or `yield`.
  bool takesTurns = false;         ///< It has the item form of `Variant::takesTurns`, even if a tile was asked for.
  bool hasLoops = true;            ///< If not, a work-item's time is bounded by the size of the code.
  bool mayWaitForOthers = true;    ///< A loop reads global memory atomically or as volatile, and so may spin.

  /// Tile form: the kernel cannot tell groups apart, so a tile may be any box up to `tileLimit`. Its size must be a
  /// multiple of `tileGrain`, as that of a group is, and it runs best if origin and size are multiples of `tileStep`.
  bool mergesGroups = false;
  uint8_t laneAxis = 0;  ///< Along which neighbouring work-items touch neighbouring memory.
  Size3 tileLimit{};
  Size3 tileGrain{1, 1, 1};
  Size3 tileStep{1, 1, 1};
  uint64_t privateBytes = 0;
  uint64_t privateBytesPerItem = 0;

  Totals totals{};

  /// The size of the private arena for a tile.
  uint64_t privateArenaBytes(const Size3& block) const { return privateBytes + privateBytesPerItem * volume(block); }
};

/// Executable code, which lives as long as this object.
struct NativeKernel : KernelNeeds {
  ItemFunction runItem = nullptr;
  TileFunction runTile = nullptr;
  std::shared_ptr<const void> code;
};

/// Compiles one variant to bytes that `LoadedProgram::load` takes, in any process with this build of Weft and the same
/// `targetDescription`.
std::string generateCode(const Program& program, const KernelSignature& kernel, const Variant& variant);

/// In operations on 32 bits, roughly.
struct Work {
  uint64_t inCode = 0;
  uint64_t perItem = 0;  ///< A loop whose length the variant does not settle counts once.
};

/// Takes a small part of the time of `generateCode`.
Work estimateWork(const Program& program, const KernelSignature& kernel, const Variant& variant);

/// The changes to a schedule that are most often better than the cost model's choice, likeliest first, as text.
std::vector<std::string> alternativeSchedules(const Variant& variant);

/// What `explain` adds to its account.
struct Listings {
  bool ir = false;
  bool assembly = false;
};

/// Says what `generateCode` makes of a kernel, by source line if the program has line tables.
std::string explain(const Program& program, const KernelSignature& kernel, const Variant& variant, Listings listings);

/// An executable program in this process. It owns the program-scope variables, which all its kernels share.
class LoadedProgram {
 public:
  /// Costs nothing until the first `load`.
  explicit LoadedProgram(std::shared_ptr<const Program> program);
  ~LoadedProgram();

  /// The kernel keeps the program-scope variables alive.
  std::shared_ptr<const NativeKernel> load(std::string_view code, bool tellsPerf);

  /// The bytes of a program-scope variable in global memory, if one has this name for the host.
  std::optional<std::span<std::byte>> findVariable(std::string_view name);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Names the instruction set and tuning that `options` give on this machine.
std::string targetDescription(const CodeOptions& options);

/// The width of a vector register in bytes, and whether multiply-add is one instruction. Neither starts LLVM.
unsigned vectorBytes(const CodeOptions& options);
bool hasFusedMultiplyAdd(const CodeOptions& options);

}  // namespace weft::compiler
