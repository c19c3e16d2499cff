// Declarations of functions, and calls. Their bodies are in control_flow.cpp.

#include "compiler/spirv/functions.h"
#include "compiler/spirv/finish_module.h"

#include <llvm/Transforms/Utils/Local.h>

#include "compiler/builtins/failure.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/intrinsics.h"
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

llvm::CallInst& call(Reader& reader, const Type& type, Value* callee) {
  reader.require(reader.instruction().size() == type.parts.size(),
                 "the function takes " + llvm::Twine(type.parts.size() - 1) + " arguments");
  const Type& result = *type.parts[0];
  reader.require(reader.resultType().value == result.value, "the function returns another type");
  SmallVector<Value*> arguments;
  if (result.isAggregate()) {
    arguments.push_back(reader.temporary(result));
  }
  for (size_t index = 1; index < type.parts.size(); ++index) {
    const Object argument = reader.object(index, *type.parts[index]);
    const bool isConstant = argument.value->getType()->isAggregateType();
    arguments.push_back(isConstant ? reader.temporary(*argument.type) : argument.value);
    if (isConstant) {
      reader.store(argument, arguments.back());
    }
  }
  llvm::CallInst* made = reader.builder.CreateCall(lower(reader, type), callee, arguments);
  made->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  if (!result.is(spv::OpTypeVoid)) {
    reader.define(result.isAggregate() ? arguments.front() : made);
  }
  return *made;
}

}  // namespace

void declareFunction(Reader& reader, ArrayRef<Instruction> instructions) try {
  const Instruction& head = instructions.front();
  reader.moveTo(head);
  reader.checkDecorations();
  const Type& type = reader.type(head[1]);
  reader.require(type.is(spv::OpTypeFunction), "%" + llvm::Twine(head[1]) + " is not the type of a function");
  Function* function = Function::Create(lower(reader, type), Function::ExternalLinkage, "", reader.module);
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
  const Instruction* linkage = reader.annotations.find(head.result, spv::DecorationLinkageAttributes);
  if ((linkage ? linkage->text(2) : reader.annotations.name(head.result)) == kAssertionName) {
    // DPC++ adds a body for devices without cl_intel_devicelib_assert, which the others are to replace.
    claimName(reader, *function, kAssertionName);
    checkImportedBuiltin(reader, *function);
  } else if (firstBlock != instructions.end()) {
    settleLinkage(reader, *function, /*isDefinition=*/true);
  } else if (linkage && linkage->text(2).starts_with("llvm.")) {
    defineAsIntrinsic(reader, *function, linkage->text(2));
  } else {
    settleLinkage(reader, *function, /*isDefinition=*/false);
    checkImportedBuiltin(reader, *function);
  }
  static constexpr Instruction kPointerDeclaration{.opcode = spv::OpTypePointer};
  reader.addressTypes.try_emplace(&type, Type{&kPointerDeclaration, function->getType(), function->getType(), {&type}});
  reader.functions[head.result] = std::move(callable);
} catch (const Unsupported& cause) {
  reader.markUnsupported(instructions.front().result, cause);
}

bool readFunctionAddress(Reader& reader) {
  if (reader.instruction().opcode != spv::OpConstantFunctionPointerINTEL) {
    return false;
  }
  reader.pointee(reader.resultType());
  llvm::GlobalVariable*& address = reader.functionAddresses[reader.instruction()[0]];
  if (!address) {
    address = new llvm::GlobalVariable(reader.module, reader.builder.getInt8Ty(), /*isConstant=*/true,
                                       llvm::GlobalValue::ExternalLinkage, nullptr);
  }
  reader.define(reader.builder.CreateAddrSpaceCast(address, reader.resultType().value));
  return true;
}

void settleFunctionAddresses(Reader& reader) {
  for (const auto [id, address] : reader.functionAddresses) {
    llvm::Constant* function = reader.functions.lookup(id).function;
    address->replaceAllUsesWith(function ? function : llvm::Constant::getNullValue(address->getType()));
    address->eraseFromParent();
  }
}

bool readCall(Reader& reader) {
  const Instruction& instruction = reader.instruction();
  if (instruction.opcode == spv::OpFunctionCall) {
    const Reader::Callable& callee = reader.function(instruction[0]);
    call(reader, *callee.type, callee.function).setAttributes(callee.function->getAttributes());
    return true;
  }
  if (instruction.opcode == spv::OpFunctionPointerCallINTEL) {
    // Compilers lose the types of pointers, so the function's is taken from the call.
    Type type{.parts = {&reader.resultType()}};
    for (size_t index = 1; index < instruction.size(); ++index) {
      type.parts.push_back(reader.object(index).type);
    }
    reader.require(type.parts[0]->value != nullptr, "a function cannot return this type");
    call(reader, type, reader.pointer(0).value);
    return true;
  }
  return false;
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
