// LLVM takes `x > 0.0 ? 0.0 : x` for a minimum, and may rewrite it as `x < 0.0 ? x : 0.0`, which differs for -0.0. It
// does so only where it sees the zero, as a full variant does in an argument, and no option stops it. So the linker
// sends its calls of `matchSelectPattern` here, and that one form is not recognised.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;

#define MATCH_SELECT_PATTERN "_ZN4llvm18matchSelectPatternEPNS_5ValueERS1_S2_PNS_11Instruction7CastOpsEj"

using SelectMatcher = SelectPatternResult(Value*, Value*&, Value*&, Instruction::CastOps*, unsigned);
SelectMatcher matchAnySelect asm("__real_" MATCH_SELECT_PATTERN);
SelectMatcher matchUnlessZeroIsChosen asm("__wrap_" MATCH_SELECT_PATTERN);

SelectPatternResult matchUnlessZeroIsChosen(Value* value, Value*& left, Value*& right, Instruction::CastOps* cast,
                                            unsigned depth) {
  using namespace PatternMatch;
  if (match(value, m_c_Select(m_AnyZeroFP(), m_Value())) && !llvm::cast<Instruction>(value)->hasNoSignedZeros()) {
    return {SPF_UNKNOWN, SPNB_NA, false};
  }
  return matchAnySelect(value, left, right, cast, depth);
}

}  // namespace weft::compiler
