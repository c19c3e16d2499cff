// The extended instruction set OpenCL.std. Nearly all of it is a built-in function of the same name.

#include <spirv/unified1/OpenCL.std.h>

#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/tables.h"

namespace weft::compiler::spirv {
namespace {

using llvm::StringRef;

/// The set and the instruction's number come first.
constexpr size_t kFirstOperand = 2;

struct Entry {
  unsigned opcode;
  llvm::StringLiteral text;
};

constexpr Entry kNames[] = {
#include "opencl_std_names.inc"
};

/// A letter for the result and for each operand, where they are not all of one type. Relative to the first operand:
///
///   T  its type            S  its scalar            P  a pointer to T
///   i  as many `int`s      I  a pointer to those    u  as many unsigned integers of its size
///   F  as many floats of its size                   W  as many integers of twice its size
constexpr Entry kLetters[] = {
    {OpenCLLIB::Ldexp, "TTi"},      {OpenCLLIB::Pown, "TTi"},       {OpenCLLIB::Rootn, "TTi"},
    {OpenCLLIB::Ilogb, "iT"},       {OpenCLLIB::Nan, "Fu"},         {OpenCLLIB::Frexp, "TTI"},
    {OpenCLLIB::Lgamma_r, "TTI"},   {OpenCLLIB::Remquo, "TTTI"},    {OpenCLLIB::Fract, "TTP"},
    {OpenCLLIB::Modf, "TTP"},       {OpenCLLIB::Sincos, "TTP"},     {OpenCLLIB::Length, "ST"},
    {OpenCLLIB::Fast_length, "ST"}, {OpenCLLIB::Distance, "STT"},   {OpenCLLIB::Fast_distance, "STT"},
    {OpenCLLIB::S_Upsample, "WTu"}, {OpenCLLIB::U_Upsample, "WTu"}, {OpenCLLIB::Select, "TTTu"},
};

llvm::Type* scalarFor(Reader& reader, char letter, llvm::Type* first) {
  Builder& builder = reader.builder;
  const unsigned bits = first->getScalarSizeInBits();
  switch (letter) {
    case 'i':
    case 'I':
      return builder.getInt32Ty();
    case 'u':
      return builder.getIntNTy(bits);
    case 'F':
      return bits == 16 ? builder.getHalfTy() : bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
    case 'W':
      return builder.getIntNTy(std::min(2 * bits, 64U));
    default:
      return first->getScalarType();
  }
}

Value* callByName(Reader& reader, StringRef name) {
  const Instruction& instruction = reader.instruction();
  const bool isUnsigned = name.consume_front("u_");
  name.consume_front("s_");
  if (name == "fclamp" || name.consume_back("_common")) {
    name.consume_front("f");
  }
  const Entry* entry = findRow(kLetters, instruction[1]);
  const std::string letters = entry ? entry->text.str() : std::string(instruction.size() - 1, 'T');
  llvm::Type* first = reader.value(kFirstOperand, kNumbers)->getType();
  const unsigned width = widthOf(letters[0] == 'S' ? first : reader.resultType(kNumbers));
  SmallVector<Actual> arguments;
  for (size_t operand = kFirstOperand; operand < instruction.size(); ++operand) {
    const char letter = letters[operand - 1];
    llvm::Type* type = withWidth(scalarFor(reader, letter, first), width);
    if (letter == 'P' || letter == 'I') {
      arguments.push_back(Actual::pointer(reader.pointer(operand).value, type));
      continue;
    }
    // Clang leaves some of the scalars that OpenCL C allows in place of a vector.
    const bool isShort = width > 1 && reader.object(operand).type->value == type->getScalarType();
    arguments.emplace_back(
        isShort ? reader.builder.CreateVectorSplat(width, reader.object(operand).value) : reader.value(operand, type),
        isUnsigned || letter == 'u');
  }
  return callBuiltin(reader, name, withWidth(scalarFor(reader, letters[0], first), letters[0] == 'S' ? 1 : width),
                     arguments);
}

/// From `vloadn` to `vstorea_halfn_r`. The value's own type says how many components there are.
Value* accessVector(Reader& reader, StringRef name) {
  const bool isLoad = name.starts_with("vload");
  const bool isHalf = name.contains("_half");
  const bool isRounded = name.consume_back("_r");
  name.consume_back("n");
  const unsigned scalars = isHalf ? kFloats : kNumbers;
  SmallVector<Actual> arguments;
  if (!isLoad) {
    arguments.push_back(reader.value(kFirstOperand, scalars));
  }
  llvm::Type* type = isLoad ? reader.resultType(scalars) : arguments.front().value->getType();
  const size_t offset = kFirstOperand + arguments.size();
  arguments.push_back(asUnsigned(reader.integer(offset, 64)));
  arguments.push_back(
      Actual::pointer(reader.pointer(offset + 1).value, isHalf ? reader.builder.getHalfTy() : type->getScalarType()));
  const std::string width = type->isVectorTy() ? std::to_string(widthOf(type)) : "";
  return callBuiltin(reader, name + width + (isRounded ? suffixOf(reader.instruction()[offset + 2]) : ""),
                     isLoad ? type : reader.builder.getVoidTy(), arguments);
}

Value* shuffle(Reader& reader, StringRef name) {
  const size_t last = reader.instruction().size() - 1;
  llvm::Type* source = reader.value(kFirstOperand, kNumbers)->getType();
  Value* mask = reader.value(last, kIntegers);
  const auto isPowerOfTwo = [](llvm::Type* type) { return type->isVectorTy() && widthOf(type) != 3; };
  reader.require(isPowerOfTwo(source) && isPowerOfTwo(mask->getType()),
                 "the vectors must have 2, 4, 8 or 16 components");
  SmallVector<Actual> arguments;
  for (size_t operand = kFirstOperand; operand < last; ++operand) {
    arguments.push_back(reader.value(operand, source));
  }
  arguments.push_back(asUnsigned(mask));
  return callBuiltin(reader, name, withWidth(source->getScalarType(), widthOf(mask->getType())), arguments);
}

Value* print(Reader& reader) {
  Builder& builder = reader.builder;
  llvm::Type* format = builder.getPtrTy(kConstant);
  SmallVector<Value*> arguments = {builder.CreateAddrSpaceCast(reader.pointer(kFirstOperand).value, format)};
  for (size_t operand = kFirstOperand + 1; operand < reader.instruction().size(); ++operand) {
    const Object argument = reader.object(operand);
    arguments.push_back(argument.type->is(spv::OpTypePointer) ? argument.value
                                                              : reader.value(operand, kNumbers | kBools));
  }
  llvm::FunctionCallee callee =
      reader.module.getOrInsertFunction("printf", llvm::FunctionType::get(builder.getInt32Ty(), format, true));
  llvm::cast<Function>(callee.getCallee())->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  llvm::CallInst* call = builder.CreateCall(callee, arguments);
  call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return call;
}

}  // namespace

bool readOpenClStd(Reader& reader) {
  if (reader.instruction().opcode != spv::OpExtInst) {
    return false;
  }
  const Entry* entry = findRow(kNames, reader.instruction()[1]);
  reader.require(entry != nullptr, "this instruction is not supported");
  const StringRef name = entry->text;
  if (name.starts_with("vstore")) {
    accessVector(reader, name);
  } else if (name != "prefetch") {
    reader.define(name.starts_with("vload")     ? accessVector(reader, name)
                  : name.starts_with("shuffle") ? shuffle(reader, name)
                  : name == "printf"            ? print(reader)
                                                : callByName(reader, name));
  }
  return true;
}

}  // namespace weft::compiler::spirv
