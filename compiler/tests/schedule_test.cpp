#include <gmock/gmock.h>

#include "compiler/driver/pipeline.h"
#include "compiler/error.h"
#include "compiler/support/isolation.h"

namespace weft::compiler {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ScheduleText, EveryFieldSurvivesPrinting) {
  const std::string text =
      "merge=1 scalarize=0 sub-group-lanes=1 axes=zx tile=256x32x1 prefetch=2048 interleave=0 fixed2.unroll=0 "
      "loop.strip=8 loop3.flatten=1 loop3.unroll=4 loop3.prefetch=1 loop3.split=1 graph1.pack=1 region.guesses=groups "
      "region1.batch=8 region1.bundle=16x2x4 region1.remainder=8 region1.skip=12 region1.unmasked=6000 region1.call=0";
  EXPECT_EQ(Schedule::parse(text).text(), text);
}

TEST(ScheduleText, TakesAnyCaseAndSpacing) {
  EXPECT_EQ(Schedule::parse(" Loop1.Strip=8,\r\n\tAXES=YX\n"), Schedule::parse("axes=yx loop1.strip=8"));
}

TEST(ScheduleText, ANumberedPartOverridesWhatIsSaidOfAll) {
  const Schedule schedule = Schedule::parse("loop.strip=8 loop2.strip=0 loop3.unroll=2");
  EXPECT_EQ(lookUp(schedule.loops, 2, &LoopSchedule::strip), 0U);
  EXPECT_EQ(lookUp(schedule.loops, 3, &LoopSchedule::strip), 8U);
}

TEST(ScheduleText, ARefusalNamesTheWordAndTheChoices) {
  for (const auto& [word, choices] : {std::pair{"axes=xx", "xy, xz"},
                                      {"loop1.unroll=0", "1 to 32"},
                                      {"loop1.stripe=8", "strip, unroll"},
                                      {"loop0.strip=8", "loopN.FIELD"},
                                      {"region.bundle=3x1x1", "powers of two"},
                                      {"merge", "0, 1"}}) {
    EXPECT_THAT([&] { Schedule::parse(word); }, ThrowsMessage<Error>(AllOf(HasSubstr(word), HasSubstr(choices))));
  }
}

/// It has something for each kind of part of a schedule.
constexpr const char* kSource = R"(
kernel void k(global float4* out, global const float* columns, int n) {
  local float sums[256];
  const int i = get_local_id(0);
  float sum = 0;
  for (int row = 0; row < n; ++row) {
    sum += columns[row * 1000 + i];
  }
  sums[i] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int near = 0; near < 2; ++near) {
    sum += sums[(i + near) & 255];
  }
  out[i] = out[i] * 3;
  out[i + 256].x = sum;
})";

struct Outcome {
  Schedule schedule;
  std::string code;
};

Outcome compileWith(const std::string& given) {
  const Program program = build(kSource, "").program;
  const Variant variant{.effort = Variant::Effort::Full,
                        .facts = {.localSize = Size3{256, 1, 1}, .hasUniformGroups = true, .hasSmallBuffers = true},
                        .options = {.schedule = Schedule::parse(given), .verifies = true}};
  Outcome outcome;
  runIsolated([&] {
    outcome.code = runPipeline(program, program.kernels.front(), variant, hostTarget({}),
                               [&](llvm::StringRef, const Kernel& kernel) { outcome.schedule = kernel.schedule; });
  });
  return outcome;
}

TEST(Schedule, ThePrintedOneMakesTheSameCodeAgain) {
  for (const char* given : {"", "loop1.strip=3 fixed.unroll=0 graph.pack=0 region.bundle=2x2x1 region2.call=1"}) {
    const Outcome first = compileWith(given);
    const Outcome second = compileWith(first.schedule.text());
    EXPECT_EQ(second.schedule.text(), first.schedule.text());
    EXPECT_TRUE(second.code == first.code) << given;
  }
}

TEST(Schedule, EachGivenFieldIsFollowed) {
  const Outcome chosen = compileWith("");
  for (const char* given : {"loop1.strip=3", "fixed1.unroll=0", "region1.bundle=2x1x1", "region1.call=1"}) {
    const Outcome outcome = compileWith(given);
    EXPECT_THAT(outcome.schedule.text(), HasSubstr(given));
    EXPECT_FALSE(outcome.code == chosen.code) << given;
  }
}

}  // namespace
}  // namespace weft::compiler
