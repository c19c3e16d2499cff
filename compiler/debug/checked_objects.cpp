#include "compiler/debug/checked_objects.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>

#include "compiler/entry/input_values.h"

namespace weft::compiler {

using namespace llvm;

namespace {

std::string nameOf(AllocaInst* variable) {
  const auto declarations = findDVRDeclares(variable);
  return declarations.empty() ? "a private variable"
                              : ("private variable '" + declarations.front()->getVariable()->getName() + "'").str();
}

std::string nameOf(const GlobalVariable& variable) {
  SmallVector<DIGlobalVariableExpression*> descriptions;
  variable.getDebugInfo(descriptions);
  const StringRef name = descriptions.empty() ? variable.getName() : descriptions.front()->getVariable()->getName();
  const unsigned space = variable.getAddressSpace();
  return (Twine(space == kLocal    ? "local"
                : space == kGlobal ? "global"
                                   : "constant") +
          " variable '" + name + "'")
      .str();
}

CheckedObjects::Fields loadFields(Builder& builder, Value* object) {
  const auto word = [&](size_t offset) { return loadField(builder, builder.getInt64Ty(), object, offset); };
  return {word(offsetof(CheckedObject, begin)), word(offsetof(CheckedObject, bytes)),
          word(offsetof(CheckedObject, flags))};
}

}  // namespace

CheckedObjects::CheckedObjects(const Kernel& kernel, const CheckCalls& calls)
    : kernel_(kernel), calls_(calls), prologue_(calls.prologue()) {}

bool CheckedObjects::isGuessed(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return !all_of(objects, IsaPred<llvm::Argument, AllocaInst, GlobalVariable, ConstantPointerNull>);
}

bool CheckedObjects::isInternal(const Value* pointer) const {
  const Value* object = getUnderlyingObject(pointer, 0);
  const auto* load = dyn_cast<LoadInst>(object);
  const auto* argument = dyn_cast<llvm::Argument>(load ? getUnderlyingObject(load->getPointerOperand(), 0) : object);
  if (!argument) {
    return false;
  }
  if (argument->getArgNo() < indexOf(Input::Parameters)) {
    return true;
  }
  const Argument::Kind kind = kernel_.signature.arguments[argument->getArgNo() - indexOf(Input::Parameters)].kind;
  return kind == Argument::Kind::Image || kind == Argument::Kind::Pipe || (kind == Argument::Kind::Value && !load);
}

Value* CheckedObjects::of(Value* pointer) {
  pointer = pointer->getType()->isPointerTy() ? getUnderlyingObject(pointer, 0) : pointer;
  if (Value* known = objects_.lookup(pointer)) {
    return known;
  }
  Value* object = find(pointer);
  return objects_[pointer] = object;
}

Value* CheckedObjects::find(Value* pointer) {
  PointerType* type = prologue_.getPtrTy();
  if (auto* phi = dyn_cast<PHINode>(pointer)) {
    PHINode* objects = Builder(phi).CreatePHI(type, phi->getNumIncomingValues());
    objects_[phi] = objects;
    for (const auto& [incoming, block] : zip(phi->incoming_values(), phi->blocks())) {
      objects->addIncoming(of(incoming), block);
    }
    return objects;
  }
  if (auto* select = dyn_cast<SelectInst>(pointer)) {
    Value* ifTrue = of(select->getTrueValue());
    Value* ifFalse = of(select->getFalseValue());
    return Builder(select).CreateSelect(select->getCondition(), ifTrue, ifFalse);
  }
  if (auto* variable = dyn_cast<AllocaInst>(pointer)) {
    return describeVariable(variable, variable->getAllocatedType(), 0, nameOf(variable));
  }
  if (auto* variable = dyn_cast<GlobalVariable>(pointer)) {
    const unsigned space = variable->getAddressSpace();
    const uint64_t flags = space == kLocal    ? CheckedObject::kLocal | CheckedObject::kShared
                           : space == kGlobal ? uint64_t{CheckedObject::kShared}
                                              : 0;
    return describeVariable(variable, variable->getValueType(), flags, nameOf(*variable));
  }
  if (isa<IntToPtrInst, PtrToIntOperator, FreezeInst>(pointer)) {
    return of(cast<User>(pointer)->getOperand(0));
  }
  if (auto* sum = dyn_cast<BinaryOperator>(pointer)) {
    return findInSum(*sum);
  }
  auto* argument = dyn_cast<llvm::Argument>(pointer);
  const bool isParameter = argument && argument->getArgNo() >= indexOf(Input::Parameters);
  if (isParameter && pointer->getType()->isPointerTy()) {
    return isInternal(argument) ? ConstantPointerNull::get(type) : describeArgument(*argument);
  }
  const bool isWideEnough = pointer->getType()->isPointerTy() || pointer->getType()->isIntegerTy(64);
  return isWideEnough && (isParameter || isa<LoadInst, AtomicRMWInst, ExtractElementInst, ExtractValueInst>(pointer))
             ? askChecker(pointer)
             : ConstantPointerNull::get(type);
}

/// An address with an offset or a mask is in the same object, and the difference of two is in none.
Value* CheckedObjects::findInSum(BinaryOperator& sum) {
  Constant* none = ConstantPointerNull::get(prologue_.getPtrTy());
  if (!is_contained({Instruction::Add, Instruction::Sub, Instruction::And, Instruction::Or}, sum.getOpcode())) {
    return none;
  }
  Value* left = of(sum.getOperand(0));
  Value* right = of(sum.getOperand(1));
  Builder builder(&sum);
  Value* otherwise =
      sum.getOpcode() == Instruction::Sub ? none : builder.CreateSelect(builder.CreateIsNull(left), right, none);
  return builder.CreateSelect(builder.CreateIsNull(right), left, otherwise);
}

Value* CheckedObjects::askChecker(Value* pointer) {
  auto* definition = dyn_cast<Instruction>(pointer);
  Builder builder(definition ? definition->getNextNode() : calls_.prologue());
  Type* type = builder.getPtrTy();
  return calls_.call(builder, offsetof(Checks, find), type,
                     pointer->getType()->isPointerTy() ? builder.CreateAddrSpaceCast(pointer, type)
                                                       : builder.CreateIntToPtr(pointer, type));
}

Value* CheckedObjects::describeArgument(llvm::Argument& argument) {
  // As global memory, what is read from it is known to be the same for all work-items.
  const auto global = [&](Value* pointer) {
    return prologue_.CreateAddrSpaceCast(pointer, prologue_.getPtrTy(kGlobal));
  };
  PointerType* type = prologue_.getPtrTy();
  Value* arguments = loadField(prologue_, type, global(kernel_.input(Input::Checks)), offsetof(Checks, arguments));
  Value* object = prologue_.CreatePtrAdd(
      arguments, prologue_.getInt64((argument.getArgNo() - indexOf(Input::Parameters)) * sizeof(CheckedObject)));
  const Fields fields = loadFields(prologue_, global(object));
  if (argument.getType()->getPointerAddressSpace() == kLocal) {
    // Each worker has it in a different place.
    return describe(&argument, fields.bytes, CheckedObject::kLocal | CheckedObject::kShared,
                    loadField(prologue_, type, object, offsetof(CheckedObject, name)));
  }
  fields_[object] = fields;
  return object;
}

Value* CheckedObjects::describeVariable(Value* begin, Type* type, uint64_t flags, const Twine& name) {
  return describe(begin, prologue_.getInt64(kernel_.module.getDataLayout().getTypeAllocSize(type)), flags,
                  prologue_.CreateGlobalString(name.str()));
}

Value* CheckedObjects::describe(Value* begin, Value* bytes, uint64_t flags, Value* name) {
  Type* word = prologue_.getInt64Ty();
  const std::array<Value*, sizeof(CheckedObject) / sizeof(uint64_t)> words{begin, bytes, prologue_.getInt64(flags),
                                                                           name};
  Type* type = ArrayType::get(word, words.size());
  Value* object = isa<AllocaInst>(begin) ? newVariable(prologue_, type) : newShareableVariable(prologue_, type);
  for (const auto& [index, value] : enumerate(words)) {
    prologue_.CreateStore(value, prologue_.CreateConstGEP1_64(word, object, index));
  }
  fields_[object] = {prologue_.CreatePtrToInt(begin, word), bytes, prologue_.getInt64(flags)};
  return object;
}

CheckedObjects::Fields CheckedObjects::fieldsOf(Builder& builder, Value* object) {
  if (const auto known = fields_.find(object); known != fields_.end()) {
    return known->second;
  }
  if (!unknown_) {
    Type* type = ArrayType::get(builder.getInt64Ty(), sizeof(CheckedObject) / sizeof(uint64_t));
    unknown_ = calls_.constant(Constant::getNullValue(type));
  }
  return loadFields(builder, builder.CreateSelect(builder.CreateIsNotNull(object), object, unknown_));
}

}  // namespace weft::compiler
