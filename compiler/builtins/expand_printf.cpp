// Packs the arguments of `printf` for the driver's own function in host_printf.h.

#include <llvm/ADT/SmallVectorExtras.h>

#include "compiler/builtins/builtin_call.h"
#include "compiler/builtins/host_printf.h"

namespace weft::compiler {
namespace {

using namespace llvm;

Value* expandPrintf(const BuiltinCall& call) {
  const auto [words, count] = packForPrintf(call, SmallVector<Value*>(drop_begin(call.instruction.args())));
  return callHost(call, kHostPrintfName, call.builder.getInt32Ty(), {call.argument(0), words, count});
}

}  // namespace

Value* toWord(IRBuilder<>& builder, Value* value) {
  Type* word = builder.getInt64Ty();
  if (value->getType()->isFloatingPointTy()) {
    return builder.CreateBitCast(builder.CreateFPExt(value, builder.getDoubleTy()), word);
  }
  return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, word) : builder.CreateZExtOrTrunc(value, word);
}

std::pair<Value*, Value*> packForPrintf(const BuiltinCall& call, ArrayRef<Value*> arguments) {
  IRBuilder<>& builder = call.builder;
  SmallVector<Value*> words;
  for (Value* argument : arguments) {
    const auto* vector = dyn_cast<FixedVectorType>(argument->getType());
    const unsigned width = vector ? vector->getNumElements() : 1;
    words.push_back(builder.getInt64(argument->getType()->isPointerTy() ? kPrintedPointer : width));
    for (unsigned component = 0; component < width; ++component) {
      words.push_back(toWord(builder, vector ? builder.CreateExtractElement(argument, component) : argument));
    }
  }
  Value* buffer = call.temporary(ArrayType::get(builder.getInt64Ty(), words.size() + 1));
  for (const auto [index, word] : enumerate(words)) {
    builder.CreateStore(word, builder.CreateConstInBoundsGEP1_64(builder.getInt64Ty(), buffer, index));
  }
  return {buffer, builder.getInt64(words.size())};
}

Value* callHost(const BuiltinCall& call, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  const auto types = map_to_vector(arguments, [](const Value* argument) { return argument->getType(); });
  FunctionCallee host =
      call.instruction.getModule()->getOrInsertFunction(name, FunctionType::get(result, types, false));
  cast<Function>(host.getCallee())->setDoesNotThrow();
  return call.builder.CreateCall(host, arguments);
}

Expansion findPrintf(const Prototype& prototype) {
  return prototype.name == "printf" && prototype.parameters.empty() ? expandPrintf : Expansion();
}

}  // namespace weft::compiler
