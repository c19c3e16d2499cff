// Declarations of functions, and calls. Their bodies are in control_flow.cpp.

#include "compiler/spirv/functions.h"
#include "compiler/spirv/finish_module.h"

#include <llvm/Transforms/Utils/Local.h>

#include "compiler/spirv/families.h"
#include "compiler/spirv/linkage.h"

namespace weft::compiler::spirv {
namespace {

using llvm::Attribute;

llvm::FunctionType* lower(Reader& reader, const Type& type) {
  SmallVector<llvm::Type*> parts;
  for (const Type* part : type.parts) {
    parts.push_back(part->isAggregate() ? reader.builder.getPtrTy(kPrivate) : part->value);
  }
  return type.parts[0]->isAggregate() ? llvm::FunctionType::get(reader.builder.getVoidTy(), parts, false)
                                      : llvm::FunctionType::get(parts[0], ArrayRef(parts).drop_front(), false);
}

void describeParameter(Reader& reader, const Type& type, llvm::Argument& parameter) {
  const Id id = reader.instruction().result;
  reader.require(reader.instruction().opcode == spv::OpFunctionParameter && reader.resultType().value == type.value,
                 "the function's type asks for a parameter of type %" + llvm::Twine(type.declaration->result));
  if (type.isAggregate() || reader.annotations.has(id, spv::FunctionParameterAttributeByVal)) {
    const Type& copied = type.isAggregate() ? type : reader.sized(reader.pointee(reader.resultType()));
    if (parameter.getType()->getPointerAddressSpace() != kPrivate) {
      return markAsCopied(parameter, copied.stored, reader.alignmentOf(id, copied));
    }
    parameter.addAttr(Attribute::getWithByValType(parameter.getContext(), copied.stored));
    parameter.addAttr(Attribute::getWithAlignment(parameter.getContext(), reader.alignmentOf(id, copied)));
  }
}

}  // namespace

void declareFunction(Reader& reader, ArrayRef<Instruction> instructions) {
  const Instruction& head = instructions.front();
  reader.moveTo(head);
  const Type& type = reader.type(head[1]);
  reader.require(type.is(spv::OpTypeFunction), "%" + llvm::Twine(head[1]) + " is not the type of a function");
  Function* function = Function::Create(lower(reader, type), Function::InternalLinkage, "", reader.module);
  function->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  function->setConvergent();
  function->setDoesNotThrow();

  Reader::Callable callable{&type, function};
  const auto* firstBlock =
      llvm::find_if(instructions, [](const Instruction& each) { return each.opcode == spv::OpLabel; });
  for (const Instruction& each : llvm::make_range(instructions.begin() + 1, firstBlock)) {
    if (each.opcode != spv::OpLine && each.opcode != spv::OpNoLine) {
      callable.parameters.push_back(&each);
    }
  }
  reader.require(callable.parameters.size() + 1 == type.parts.size(),
                 "the function's type asks for " + llvm::Twine(type.parts.size() - 1) + " parameters");
  for (const auto [index, parameter] : llvm::enumerate(callable.parameters)) {
    reader.moveTo(*parameter);
    describeParameter(reader, *type.parts[index + 1], callable.argument(index));
  }
  reader.moveTo(head);
  settleLinkage(reader, *function, firstBlock != instructions.end());
  if (firstBlock == instructions.end()) {
    checkImportedBuiltin(reader, *function);
  }
  reader.functions[head.result] = std::move(callable);
}

bool readCall(Reader& reader) {
  const Instruction& instruction = reader.instruction();
  if (instruction.opcode != spv::OpFunctionCall) {
    return false;
  }
  const auto found = reader.functions.find(instruction[0]);
  reader.require(found != reader.functions.end(), "%" + llvm::Twine(instruction[0]) + " is not a function");
  const Reader::Callable& callee = found->second;
  reader.require(instruction.size() == callee.type->parts.size(),
                 "the function takes " + llvm::Twine(callee.parameters.size()) + " arguments");
  const Type& result = *callee.type->parts[0];
  reader.require(reader.resultType().value == result.value, "the function returns another type");
  SmallVector<Value*> arguments;
  if (result.isAggregate()) {
    arguments.push_back(reader.temporary(result));
  }
  for (size_t index = 1; index < instruction.size(); ++index) {
    const Object argument = reader.object(index, *callee.type->parts[index]);
    const bool isConstant = argument.value->getType()->isAggregateType();
    arguments.push_back(isConstant ? reader.temporary(*argument.type) : argument.value);
    if (isConstant) {
      reader.store(argument, arguments.back());
    }
  }
  llvm::CallInst* call = reader.builder.CreateCall(callee.function, arguments);
  call->setCallingConv(callee.function->getCallingConv());
  call->setAttributes(callee.function->getAttributes());
  if (!result.is(spv::OpTypeVoid)) {
    reader.define(result.isAggregate() ? arguments.front() : call);
  }
  return true;
}

void dropUnusedQueries(llvm::Module& module) {
  for (Function& function : module) {
    for (BasicBlock& block : function) {
      for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::reverse(block))) {
        if (llvm::isInstructionTriviallyDead(&each)) {
          each.eraseFromParent();
        }
      }
    }
  }
}

}  // namespace weft::compiler::spirv
