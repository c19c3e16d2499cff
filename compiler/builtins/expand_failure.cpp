#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/builtins/builtin_call.h"
#include "compiler/builtins/failure.h"
#include "compiler/builtins/host_printf.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {
namespace {

using namespace llvm;

constexpr StringLiteral kFailureName = "weft.fail";

Value* text(IRBuilder<>& builder, StringRef letters) { return builder.CreateGlobalString(letters, "", kConstant); }

Value* fail(const BuiltinCall& call, StringRef format, ArrayRef<Value*> arguments, bool isAssertion) {
  IRBuilder<>& builder = call.builder;
  const auto [words, count] = packForPrintf(call, arguments);
  callHost(call, kHostFailureName, builder.getVoidTy(),
           {insertLaunchHost(builder), text(builder, format), words, count, builder.getInt32(isAssertion)});
  // `normaliseFlow` makes a return of this.
  SplitBlockAndInsertIfThen(builder.getTrue(), &call.instruction, /*Unreachable=*/true);
  return nullptr;
}

Value* failAssertion(const BuiltinCall& call) {
  return fail(call, "%s:%d: %s: global id [%lu,%lu,%lu], local id [%lu,%lu,%lu]: Assertion `%s` failed.",
              map_to_vector(std::array{1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U, 9U, 0U},
                            [&](unsigned index) { return call.argument(index); }),
              true);
}

}  // namespace

void insertFailure(IRBuilder<>& builder, StringRef reason) {
  Module& module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(module.getOrInsertFunction(kFailureName, builder.getVoidTy(), builder.getPtrTy(kConstant)),
                     text(builder, reason));
}

Expansion findFailure(const Prototype& prototype) {
  if (prototype.name == kFailureName) {
    return [](const BuiltinCall& call) { return fail(call, "%s", call.argument(0), false); };
  }
  return prototype.name == kAssertionName ? failAssertion : Expansion();
}

}  // namespace weft::compiler
