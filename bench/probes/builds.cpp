// Programs of one shape at two sizes, of which the second should take about ten times as long to build and launch.

#include <fmt/core.h>

#include "bench/framework/opencl.h"
#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr uint32_t kItems = 64;

/// A piece of a program, and what it does to the value of each work-item.
struct Step {
  std::string functions;
  std::string statements;
  std::function<uint32_t(const Words& values, uint32_t item)> meaning;
};

Step barriers(uint32_t n, uint32_t /*count*/) {
  return {"", fmt::format("shared[id] = x; SYNC; x += shared[(id + {}) % 64]; SYNC;", n),
          [=](const Words& x, uint32_t id) { return x[id] + x[(id + n) % kItems]; }};
}

Step stores(uint32_t n, uint32_t /*count*/) {
  return {"", fmt::format("x = x * 3 ^ {0}; out[64 * {0} + id] = x;", n),
          [=](const Words& x, uint32_t id) { return x[id] * 3 ^ n; }};
}

Step branches(uint32_t n, uint32_t /*count*/) {
  return {"", fmt::format("if (x & {}) {{ x = x * 5 + 1; out[64 * {} + id] = x; }} else x += {};", 1 << n % 5, n, n),
          [=](const Words& x, uint32_t id) { return (x[id] & 1 << n % 5) != 0 ? x[id] * 5 + 1 : x[id] + n; }};
}

/// Each function calls the one before.
Step calls(uint32_t n, uint32_t count) {
  return {fmt::format("uint f{}(uint x) {{ x = f{}(x); return x + (x >> 5) + {}; }}", n, n - 1, n),
          n == count ? fmt::format("x = f{}(x);", n) : "",
          [=](const Words& x, uint32_t id) { return x[id] + (x[id] >> 5) + n; }};
}

template <Step (*Family)(uint32_t, uint32_t)>
void buildAndLaunch(Job& job) {
  const uint32_t count = job.parameter() / job.sized(25, 1);
  std::string functions;
  std::string statements;
  Words expected(kItems);
  std::iota(expected.begin(), expected.end(), 0);
  for (uint32_t n = 1; n <= count; ++n) {
    const Step step = Family(n, count);
    functions += step.functions;
    statements += step.statements;
    const Words before = expected;
    std::ranges::generate(expected, [&, id = 0U]() mutable { return step.meaning(before, id++); });
  }
  const cl::Context context(firstDevice());
  cl::CommandQueue queue(context);
  const cl::Buffer out(context, CL_MEM_READ_WRITE, (count + 1) * kItems * sizeof(uint32_t));
  Words results(kItems);
  job.expect([&] { return findMismatch<uint32_t>(results, expected, {}); });
  unsigned builds = 0;
  job.measure([&] {
    // A name of its own keeps a driver from recognising the program.
    const std::string name = fmt::format("run{}", ++builds);
    const std::string source = fmt::format("#define NAME {}\n#define STATEMENTS {}\n#define FUNCTIONS {}\n{}", name,
                                           statements, functions, job.source());
    cl::Kernel kernel(buildProgram(context, source), name.c_str());
    kernel.setArg(0, out);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, kItems, kItems);
    queue.enqueueReadBuffer(out, CL_TRUE, 0, kItems * sizeof(uint32_t), results.data());
  });
}

Workload family(std::string_view name, std::string_view summary, void (*host)(Job&), int small) {
  return {name, summary, host, Section::Overhead, "builds.cl", {small, 10 * small}};
}

const Registration kBarriers(family("build-barriers", "a first launch of so many exchanges", buildAndLaunch<barriers>,
                                    50));
const Registration kBranches(family("build-branches", "a first launch of so many branches", buildAndLaunch<branches>,
                                    100));
const Registration kCalls(family("build-calls", "a first launch of calls so deep", buildAndLaunch<calls>, 150));
const Registration kStores(family("build-stores", "a first launch of so many stores", buildAndLaunch<stores>, 200));

}  // namespace
}  // namespace weft::bench
