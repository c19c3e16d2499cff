// weft-prices [LEVEL]: times small kernels on this machine, and prints their cycles beside those that the cost model
// expects. All data is in the nearest cache, as the model takes it to be.

#include <llvm/Support/FormatVariadic.h>

#include <chrono>
#include <cstring>
#include <random>

#include "compiler/cost/bundle_time.h"
#include "compiler/cost/tuning.h"
#include "compiler/driver/pipeline.h"
#include "compiler/error.h"
#include "compiler/support/isolation.h"

namespace weft::compiler {
namespace {

constexpr unsigned kItems = 64;
constexpr unsigned kWords = 4096;
constexpr unsigned kMostCopies = 8;

/// A statement on copy `j` of `x` in iteration `k`, for work-item `i`. `at` is a place of its own, drawn at random.
struct Probe {
  const char* name;
  const char* type;
  const char* statement;
  bool isMasked = false;          ///< In half of the vectors, a quarter of the lanes are idle.
  unsigned copies = kMostCopies;  ///< Many show how often the CPU can start it, and one how long it takes.

  /// A chain must be too long for the CPU to overlap it with the next bundle's.
  unsigned trips() const { return copies == 1 ? tuning::kMostWeightedTrips : 64; }
};

constexpr Probe kProbes[] = {
    {"multiply-add", "float", "x = mad(x, y, y)"},
    {"multiply-add, chained", "float", "x = mad(x, y, y)", false, 1},
    {"divide", "float", "x = y / x"},
    {"divide, chained", "float", "x = y / x", false, 1},
    {"square root", "float", "x = sqrt(x)"},
    {"integer shift and add", "uint", "x += x >> 3"},
    {"integer multiply", "uint", "x *= x"},
    {"integer divide", "int", "x = (x + 99999) / y"},
    {"uniform load", "float", "x += in[k + 64 * j]"},
    {"contiguous load", "float", "x += in[i + 16 * k + 64 * j]"},
    {"contiguous load, masked", "float", "x += in[i + 16 * k + 64 * j]", true},
    {"reversed load", "float", "x += in[63 - i + 16 * k + 64 * j]"},
    {"clamped load", "float", "x += in[min(i + 16 * k + 64 * j, 1510)]"},
    {"interleaved load", "float", "x += in[2 * i + k + 160 * j]"},
    {"strided load", "float", "x += in[17 * i + k + 160 * j]"},
    {"strided load, masked", "float", "x += in[17 * i + k + 160 * j]", true},
    {"scattered load", "float", "x += in[at ^ k]"},
    {"scattered load, chained", "int", "x = places[x & 2047]", false, 1},
    {"scattered load, masked", "float", "x += in[at ^ k]", true},
    {"scattered byte load", "uchar", "x += in[at ^ k]"},
    {"scattered byte load, masked", "uchar", "x += in[at ^ k]", true},
    {"contiguous store", "float", "out[i + 16 * k + 64 * j] = x"},
    {"contiguous store, masked", "float", "out[i + 16 * k + 64 * j] = x", true},
    {"strided store", "float", "out[17 * i + k + 160 * j] = x"},
    {"strided store, masked", "float", "out[17 * i + k + 160 * j] = x", true},
    {"scattered store", "float", "out[at ^ k] = x"},
    {"scattered store, masked", "float", "out[at ^ k] = x", true},
    {"scattered atomic add", "int", "atomic_add(&out[at ^ k], x)"},
};

constexpr const char* kSource = R"(
kernel void probe(global {0}* out, global const {0}* in, global const int* places) {{
  const int i = get_global_id(0);
  const {0} y = 1 + (places[i] & 1);
  {0} xs[{2}];
  int ats[{2}];
  for (int j = 0; j < {2}; ++j) {{
    ats[j] = places[i + 64 * j];
    xs[j] = 1 + ats[j];
  }
  if ({3}) {{
    for (int k = 0; k < TRIPS; ++k) {{
      for (int j = 0; j < {2}; ++j) {{
#define x xs[j]
#define at ats[j]
        {1};
      }
    }
  }
  for (int j = 0; j < {2}; ++j) {{
    out[i + 64 * j] = x;
  }
})";

/// The least that `work` takes in many runs.
double secondsFor(llvm::function_ref<void()> work) {
  std::chrono::duration<double> least = std::chrono::hours(1);
  for (unsigned run = 0; run < 500; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  return least.count();
}

/// Every core takes one cycle for an addition that waits for the last.
double secondsPerCycle() {
  constexpr unsigned kAdditions = 1 << 16;
  return secondsFor([] {
           uint64_t sum = 1;
#pragma unroll 16
           for (unsigned count = 0; count < kAdditions; ++count) {
             sum += sum;
             asm volatile("" : "+r"(sum));
           }
         }) /
         kAdditions;
}

/// One vector a bundle, with nothing done to the loop that would hide the statement's own price.
Variant plainVariant(const CodeOptions& options, unsigned lanes) {
  Variant variant{.effort = Variant::Effort::Full,
                  .facts = {.localSize = Size3{kItems, 1, 1},
                            .globalSize = Size3{kItems, 1, 1},
                            .hasUniformGroups = true,
                            .hasZeroOffset = true,
                            .hasSmallIds = true,
                            .hasSmallBuffers = true},
                  .options = options};
  variant.options.disabled = {"guesses", "lock-step", "neighbours", "prefetch", "row-walks"};
  variant.options.schedule.regions[0].bundle = {lanes, 1, 1};
  return variant;
}

double secondsToRun(const NativeKernel& native, const KernelSignature& signature) {
  struct alignas(kMaxAlignment) Memory {
    std::array<uint32_t, kWords> out{}, in{}, places{};
    std::array<std::byte, kMaxAlignment> arguments{};
  };
  const auto memory = std::make_unique<Memory>();
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run is to measure the same.
  std::ranges::generate(memory->places, [random = std::minstd_rand()]() mutable { return random() % (kWords / 2); });
  for (const auto& [argument, buffer] :
       llvm::zip(signature.arguments, std::array{&memory->out, &memory->in, &memory->places})) {
    std::memcpy(&memory->arguments.at(argument.offset), static_cast<const void*>(&buffer), sizeof(void*));
  }
  const Size3 size = {kItems, 1, 1};
  const Launch launch{.globalSize = size,
                      .localSize = size,
                      .groupCount = {1, 1, 1},
                      .dimensions = 1,
                      .arguments = memory->arguments.data()};
  std::vector<std::byte> arena(native.privateArenaBytes(size) + 3 * kArenaMargin);
  const Tile tile{
      .size = size,
      .privateArena = reinterpret_cast<std::byte*>(llvm::alignAddr(&arena[kArenaMargin], llvm::Align(kMaxAlignment)))};
  constexpr unsigned kRuns = 8;
  return secondsFor([&] {
           for (unsigned run = 0; run < kRuns; ++run) {
             native.runTile(&launch, &tile);
           }
         }) /
         kRuns;
}

void report(const Probe& probe, const CodeOptions& options) {
  const Target target = hostTarget(options);
  const unsigned lanes = target.vectorBits / 32;
  const std::string source = llvm::formatv(kSource, probe.type, probe.statement, probe.copies,
                                           probe.isMasked ? "(places[i] & 6) != 0 | i < 32" : "true");
  const auto program =
      std::make_shared<Program>(build(source, "-cl-mad-enable -DTRIPS=" + std::to_string(probe.trips())).program);
  Variant variant = plainVariant(options, lanes);
  double expected = 0;
  const auto estimate = [&](llvm::StringRef stage, const Kernel& kernel) {
    if (stage == "split") {
      const Bundle bundle = Bundle::of(kernel, 0);
      expected =
          estimateCycles(Analyses().shapes(*kernel.regions.list.front().function, bundle.extent()), bundle, target);
    }
  };
  std::string code;
  runIsolated([&] { code = runPipeline(*program, program->kernels.front(), variant, target, estimate); });
  const double seconds = secondsToRun(*LoadedProgram(program).load(code, false), program->kernels.front());
  const double measured = seconds / secondsPerCycle() * lanes / kItems;
  const double statements = probe.trips() * probe.copies;
  llvm::outs() << llvm::formatv("{0,-30}{1,9:f2}{2,9:f2}{3,9:f2}\n", probe.name, expected / statements,
                                measured / statements, measured / expected);
}

}  // namespace
}  // namespace weft::compiler

int main(int argc, char** argv) try {
  using namespace weft::compiler;
  const CodeOptions options{.cpu = argc > 1 ? argv[1] : ""};
  if (argc > 2 || (argc == 2 && !llvm::is_contained(cpuLevels(), options.cpu))) {
    throw Error(Error::Cause::Options, "usage: weft-prices [" + llvm::join(cpuLevels(), " | ") + "]");
  }
  llvm::outs() << "Cycles for one vector of " << vectorBytes(options) / 4 << " lanes\n"
               << llvm::formatv("{0,-30}{1,9}{2,9}{3,9}\n", "", "model", "measured", "ratio");
  for (const Probe& probe : kProbes) {
    report(probe, options);
  }
  return 0;
} catch (const std::exception& error) {
  llvm::errs() << error.what() << "\n";
  return 1;
}
