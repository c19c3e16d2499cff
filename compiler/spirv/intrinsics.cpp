#include "compiler/spirv/intrinsics.h"

#include "compiler/spirv/builtin_calls.h"

namespace weft::compiler::spirv {
namespace {

namespace Intrinsic = llvm::Intrinsic;

/// Each takes some operands of its result's type.
struct Row {
  Intrinsic::ID id;
  unsigned operands;
  const char* builtin = nullptr;  ///< For floats. Those on integers stay what they are.
};

constexpr Row kRows[] = {
    {Intrinsic::acos, 1, "acos"},
    {Intrinsic::asin, 1, "asin"},
    {Intrinsic::atan, 1, "atan"},
    {Intrinsic::atan2, 2, "atan2"},
    {Intrinsic::cosh, 1, "cosh"},
    {Intrinsic::sinh, 1, "sinh"},
    {Intrinsic::tan, 1, "tan"},
    {Intrinsic::tanh, 1, "tanh"},
    {Intrinsic::exp10, 1, "exp10"},
    {Intrinsic::minimumnum, 2, "fmin"},
    {Intrinsic::maximumnum, 2, "fmax"},
    {Intrinsic::bitreverse, 1},
    {Intrinsic::bswap, 1},
    {Intrinsic::fshl, 3},
    {Intrinsic::fshr, 3},
    {Intrinsic::sadd_sat, 2},
    {Intrinsic::ssub_sat, 2},
    {Intrinsic::uadd_sat, 2},
    {Intrinsic::usub_sat, 2},
};

bool fits(const Row& row, const Function& function) {
  llvm::Type* type = function.getReturnType();
  return isOf(type, row.builtin ? kFloats : kIntegers) && function.arg_size() == row.operands &&
         llvm::all_of(function.getFunctionType()->params(), [&](llvm::Type* each) { return each == type; });
}

}  // namespace

void defineAsIntrinsic(Reader& reader, Function& function, llvm::StringRef name) {
  const Intrinsic::ID id = Intrinsic::lookupIntrinsicID(name);
  const Row* row = llvm::find_if(kRows, [&](const Row& each) { return each.id == id && fits(each, function); });
  if (row == std::end(kRows)) {
    reader.lack("the intrinsic '" + name + "' is not supported");
  }
  function.setLinkage(Function::InternalLinkage);
  Builder& builder = reader.builder;
  builder.SetInsertPoint(BasicBlock::Create(builder.getContext(), "", &function));
  const SmallVector<Value*> operands(llvm::make_pointer_range(function.args()));
  llvm::Type* type = function.getReturnType();
  builder.CreateRet(row->builtin ? callBuiltin(reader, row->builtin, type, llvm::to_vector_of<Actual>(operands))
                                 : builder.CreateIntrinsic(type, id, operands));
}

}  // namespace weft::compiler::spirv
