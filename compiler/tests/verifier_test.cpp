// Passes are broken on purpose, and the verifier has to name each.

#include <gmock/gmock.h>

#include "compiler/error.h"
#include "compiler/support/isolation.h"
#include "compiler/tools/fragment.h"

namespace weft::compiler {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Some lanes wait before all exchange a value that they loaded.
constexpr const char* kExchange = R"(
define void @k(ptr addrspace(1) %a, i32 %position.x) {
entry:
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %position.x
  %own = load i32, ptr addrspace(1) %place
  %waits = icmp ult i32 %position.x, 3
  br i1 %waits, label %wait, label %join
wait:
  call void @__weft_scheduling_barrier()
  br label %join
join:
  %first = call i32 @__weft_lane_shuffle(i32 %own, i32 0)
  store i32 %first, ptr addrspace(1) %place
  ret void
}
declare void @__weft_scheduling_barrier() convergent nounwind
declare i32 @__weft_lane_shuffle(i32, i32) convergent nounwind)";

constexpr const char* kPoll = R"(
define void @k(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %is.set = load volatile i1, ptr addrspace(1) %flag
  br i1 %is.set, label %done, label %loop
done:
  ret void
})";

Pass sound(const char* name) { return *findPass(name); }

Pass broken(const char* name, Changed (*run)(Kernel&, Analyses&)) {
  Pass pass = sound(name);
  pass.run = run;
  return pass;
}

/// What the verifier says, or nothing.
std::string complaintAbout(const char* ir, const std::vector<Pass>& passes) try {
  runIsolated([&] {
    const Variant variant{.effort = Variant::Effort::Full,
                          .facts = {.localSize = Size3{64, 1, 1}, .hasUniformGroups = true},
                          .options = {.verifies = true}};
    Fragment(ir, "").run(passes, variant, hostTarget({}), [](const Kernel&) {});
  });
  return "";
} catch (const Error& error) {
  return error.what();
}

auto blames(const std::string& pass, const char* reason) {
  return AllOf(HasSubstr("the pass " + pass + " went wrong"), HasSubstr(reason));
}

TEST(Verifier, AcceptsSoundPasses) {
  EXPECT_EQ(complaintAbout(kExchange, {sound("add-barriers"), sound("split-at-barriers")}), "");
  EXPECT_EQ(complaintAbout(kPoll, {sound("split-at-barriers"), sound("choose-bundles")}), "");
}

TEST(Verifier, SeesLanesThatHaveNotReconverged) {
  const Pass idle = broken("add-barriers", [](Kernel&, Analyses&) { return Changed::Nothing; });
  EXPECT_THAT(complaintAbout(kExchange, {idle}), blames("add-barriers", "while others wait at a barrier"));
}

TEST(Verifier, SeesAVaryingValueKeptOnce) {
  const Pass careless = broken("split-at-barriers", [](Kernel& kernel, Analyses& analyses) {
    const Changed changed = sound("split-at-barriers").run(kernel, analyses);
    kernel.regions.list.back().uniforms.push_back(collect<llvm::LoadInst>(*kernel.body).front());
    return changed;
  });
  EXPECT_THAT(complaintAbout(kExchange, {sound("add-barriers"), careless}), blames("split-at-barriers", "kept once"));
}

TEST(Verifier, SeesAWaitingLoopMadeAVector) {
  const Pass bold = broken("choose-bundles", [](Kernel& kernel, Analyses&) {
    kernel.schedule.regions[1].bundle = {8, 1, 1};
    return Changed::Nothing;
  });
  EXPECT_THAT(complaintAbout(kPoll, {sound("split-at-barriers"), bold}), blames("choose-bundles", "safe bundles"));
}

TEST(Verifier, SeesAChangeThatWouldLeaveAnalysesStale) {
  const Pass silent = broken("neighbours", [](Kernel& kernel, Analyses&) {
    kernel.body->front().splitBasicBlock(kernel.body->front().getTerminator());
    return Changed::Instructions;
  });
  EXPECT_THAT(complaintAbout(kPoll, {silent}), blames("neighbours", "changed control flow and did not say so"));
}

TEST(Verifier, SeesInvalidIr) {
  const Pass hasty = broken("share-inductions", [](Kernel& kernel, Analyses&) {
    collect<llvm::LoadInst>(*kernel.body).front()->moveBefore(kernel.body->back().begin());
    return Changed::Instructions;
  });
  EXPECT_THAT(complaintAbout(kPoll, {hasty}), blames("share-inductions", "does not dominate"));
}

TEST(Verifier, SeesAPassOutOfOrder) {
  EXPECT_THAT(complaintAbout(kPoll, {sound("remove-freezes"), sound("tidy")}), blames("tidy", "it needs"));
}

}  // namespace
}  // namespace weft::compiler
