#include "compiler/driver/verifier.h"

#include <llvm/IR/Verifier.h>

#include "compiler/driver/invariants.h"
#include "compiler/error.h"

namespace weft::compiler {

using namespace llvm;

Verifier::Fingerprint::Fingerprint(const Module& module) {
  for (const Function& function : module) {
    for (const BasicBlock& block : function) {
      flow = hash_combine(flow, &block, hash_combine_range(successors(&block)));
      for (const Instruction& each : block) {
        instructions = hash_combine(instructions, &each, each.getRawSubclassOptionalData(),
                                    hash_combine_range(each.operand_values()));
      }
    }
  }
}

Verifier::Verifier(const Kernel& kernel, const Pass& pass, Properties held)
    : kernel_(kernel), pass_(pass), before_(kernel.module) {
  for (const Invariant& invariant : allInvariants()) {
    if ((pass.needs & ~held & invariant.property) != 0) {
      fail("it needs " + invariant.name.str() + ", which does not hold here");
    }
  }
}

void Verifier::checkAfter(Changed changed, Properties held) const {
  const Fingerprint after(kernel_.module);
  const Changed seen = after.flow != before_.flow                   ? Changed::ControlFlow
                       : after.instructions != before_.instructions ? Changed::Instructions
                                                                    : Changed::Nothing;
  if (seen > changed) {
    fail(seen == Changed::ControlFlow ? "it changed control flow and did not say so"
                                      : "it changed instructions and did not say so");
  }
  if (const std::string complaints = seen == Changed::Nothing ? "" : findInvalidIr(kernel_.module);
      !complaints.empty()) {
    fail("it left invalid IR:\n" + complaints);
  }
  // A chooser may yet have broken what the schedule promises.
  const Properties doubted = held & (seen == Changed::Nothing ? pass_.gives | kBundled : held);
  Analyses fresh;
  for (const Invariant& invariant : allInvariants()) {
    const Breach breach =
        (doubted & invariant.property) != 0 && invariant.check ? invariant.check(kernel_, fresh) : Breach();
    if (breach.what) {
      std::string complaint = "it did not leave " + invariant.name.str() + ": " + breach.what;
      if (breach.where) {
        raw_string_ostream(complaint) << "\n" << *breach.where;
      }
      fail(complaint);
    }
  }
}

void Verifier::fail(const std::string& complaint) const {
  throw Error(Error::Cause::Internal, "the pass " + pass_.name.str() + " went wrong on the kernel " +
                                          kernel_.signature.name + ": " + complaint);
}

std::string findInvalidIr(const Module& module) {
  std::string complaints;
  raw_string_ostream stream(complaints);
  verifyModule(module, &stream);
  return complaints;
}

}  // namespace weft::compiler
