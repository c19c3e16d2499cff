#include "compiler/peephole/split_loads.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool isOnlyTakenApart(const LoadInst& load) {
  return load.isSimple() && load.getType()->isVectorTy() &&
         is_contained({8U, 16U, 32U, 64U}, load.getType()->getScalarSizeInBits()) &&
         all_of(load.users(), [](const User* user) {
           return isa<ExtractElementInst>(user) && isa<ConstantInt>(user->getOperand(1));
         });
}

}  // namespace

void splitLoads(Function& function) {
  for (LoadInst* load :
       filter_to_vector(collect<LoadInst>(function), [](LoadInst* each) { return isOnlyTakenApart(*each); })) {
    Builder builder(load);
    Type* element = load->getType()->getScalarType();
    for (User* user : to_vector(load->users())) {
      Value* address = builder.CreateGEP(element, load->getPointerOperand(),
                                         builder.getInt64(cast<ConstantInt>(user->getOperand(1))->getZExtValue()));
      replaceAndErase(cast<Instruction>(user), builder.CreateAlignedLoad(element, address, Align(1)));
    }
    load->eraseFromParent();
  }
}

}  // namespace weft::compiler
