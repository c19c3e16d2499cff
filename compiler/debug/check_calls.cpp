#include "compiler/debug/check_calls.h"

#include "compiler/debug/source_lines.h"
#include "compiler/entry/input_values.h"
#include "compiler/lower/bind_inputs.h"

namespace weft::compiler {

using namespace llvm;

namespace {

Value* callHook(Builder& builder, const Kernel& kernel, size_t hook, Type* result, ArrayRef<Value*> arguments) {
  auto* type = FunctionType::get(result, map_to_vector(arguments, [](Value* each) { return each->getType(); }), false);
  return builder.CreateCall(type, loadField(builder, builder.getPtrTy(), kernel.input(Input::Checks), hook), arguments);
}

GlobalVariable* newStandIn(Module& module) {
  return new GlobalVariable(module, Type::getInt8Ty(module.getContext()), true, GlobalValue::ExternalLinkage, nullptr);
}

}  // namespace

AllocaInst* newShareableVariable(Builder& builder, Type* type) {
  AllocaInst* variable = newVariable(builder, type);
  tag(*variable, kShareable);
  return variable;
}

CheckCalls::CheckCalls(Kernel& kernel)
    : kernel_(kernel), sitesToCome_(newStandIn(kernel.module)), codeToCome_(newStandIn(kernel.module)) {
  BasicBlock& entry = kernel.body->getEntryBlock();
  for (AllocaInst* variable : collect<AllocaInst>(*kernel.body)) {
    if (variable->isStaticAlloca()) {
      variable->moveBefore(entry.begin());
    }
  }
  entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca(), "checked");
  prologue_ = entry.getTerminator();

  Builder builder(prologue_);
  SmallVector<Value*> fields;
  for (const Input input : {Input::GroupId, Input::TileSize}) {
    append_range(fields, map_range(seq(3U), [&](unsigned axis) { return kernel.input(input, axis); }));
  }
  append_range(fields, ArrayRef<Value*>{emitLinearPosition(builder, kernel), kernel.input(Input::LocalArena),
                                        kernel.input(Input::LocalArenaBytes), codeToCome_});
  Type* word = builder.getInt64Ty();
  Value* entrance = newShareableVariable(builder, ArrayType::get(word, sizeof(Checks::Entrance) / sizeof(uint64_t)));
  for (const auto& [index, field] : enumerate(fields)) {
    builder.CreateStore(field->getType()->isPointerTy() ? field : builder.CreateZExt(field, word),
                        builder.CreateConstGEP1_64(word, entrance, index));
  }
  item_ =
      callHook(builder, kernel, offsetof(Checks, enter), builder.getPtrTy(), {kernel.input(Input::Checks), entrance});
}

Value* CheckCalls::call(Builder& builder, size_t hook, Type* result, ArrayRef<Value*> arguments) const {
  SmallVector<Value*> all{item_};
  append_range(all, arguments);
  return callHook(builder, kernel_, hook, result, all);
}

Constant* CheckCalls::constant(Constant* value) const {
  return new GlobalVariable(kernel_.module, value->getType(), true, GlobalValue::PrivateLinkage, value);
}

Constant* CheckCalls::fileOf(const DILocation* place) {
  Builder builder(prologue_);
  if (!place) {
    return ConstantPointerNull::get(builder.getPtrTy());
  }
  Constant*& file = files_[place->getFile()];
  if (!file) {
    const StringRef text = place->getSource().value_or("");
    file = constant(ConstantStruct::getAnon({builder.CreateGlobalString(place->getFilename()),
                                             builder.CreateGlobalString(text), builder.getInt64(text.size())}));
  }
  return file;
}

Constant* CheckCalls::site(const Instruction& instruction, uint32_t flags, uint32_t components) {
  Builder builder(prologue_);
  const DILocation* place = placeOf(instruction);
  const uint64_t number = sites_.size();
  sites_.push_back(ConstantStruct::getAnon({fileOf(place), builder.getInt32(place ? place->getLine() : 0),
                                            builder.getInt32(place ? place->getColumn() : 0), builder.getInt32(flags),
                                            builder.getInt32(components), builder.getInt32(number)}));
  return ConstantExpr::getGetElementPtr(builder.getInt8Ty(), sitesToCome_,
                                        builder.getInt64(number * sizeof(CheckedSite)));
}

void CheckCalls::finish(const CheckedCode& code) {
  Builder builder(prologue_);
  const auto fulfil = [&](GlobalVariable* standIn, Constant* value) {
    Constant* table = constant(value);
    standIn->replaceAllUsesWith(table);
    standIn->eraseFromParent();
    return table;
  };
  Constant* sites = fulfil(sitesToCome_, ConstantStruct::getAnon(builder.getContext(), sites_));
  fulfil(codeToCome_,
         ConstantStruct::getAnon({sites, builder.getInt64(sites_.size()), builder.getInt64(code.localShift),
                                  builder.getInt64(code.globalShift), builder.getInt64(code.componentShift)}));
}

}  // namespace weft::compiler
