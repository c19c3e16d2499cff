#include "compiler/peephole/expand_word_operations.h"

#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

void expandWordOperations(Kernel& kernel, Function& function) {
  const Target& target = kernel.target;
  for (CallInst* call : filter_to_vector(collect<CallInst>(function), isWordOperation)) {
    Builder builder(call);
    const Intrinsic::ID instruction =
        primitiveOf(call) == Primitive::SumDistances ? target.sumDistances : target.dotShorts;
    Type* pieces = Intrinsic::getType(builder.getContext(), instruction)->getParamType(0);
    Type* words = FixedVectorType::get(call->getType()->getScalarType(), componentsOf(call->getType()));
    const auto operands = map_to_vector(call->args(), [&](Value* each) { return builder.CreateBitCast(each, words); });
    Value* result = mapRegisters(
        builder, target.vectorBits / words->getScalarSizeInBits(), operands, [&](ArrayRef<Value*> registers) {
          return builder.CreateIntrinsic(instruction, {}, map_to_vector(registers, [&](Value* each) {
                                           return builder.CreateBitCast(each, pieces);
                                         }));
        });
    replaceAndErase(call, builder.CreateBitCast(result, call->getType()));
  }
}

}  // namespace weft::compiler
