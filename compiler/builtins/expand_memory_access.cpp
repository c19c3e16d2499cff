// vload, vstore and their half forms, asynchronous copies, and Clang's own functions on pointers and samplers.

#include <llvm/ADT/StringSwitch.h>

#include "compiler/builtins/builtin_call.h"
#include "compiler/ir/basics.h"

namespace weft::compiler {
namespace {

using namespace llvm;

struct VectorAccess {
  bool isHalf = false;
  bool isAligned = false;  ///< Three components then take the room of four.
  Rounding rounding = Rounding::Default;
};

unsigned widthOf(Type* type) { return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 1; }

Align elementAlignment(Type* type) { return Align(type->getScalarSizeInBits() / 8); }

/// The offset is the argument at `first`, and the pointer follows it.
Value* addressOf(const BuiltinCall& call, unsigned first, Type* stored, const VectorAccess& access) {
  const unsigned stride = access.isAligned ? PowerOf2Ceil(widthOf(stored)) : widthOf(stored);
  return call.builder.CreateInBoundsGEP(ArrayType::get(stored->getScalarType(), stride), call.pointer(first + 1),
                                        call.argument(first));
}

Type* storedType(const BuiltinCall& call, Type* type, const VectorAccess& access) {
  return access.isHalf ? type->getWithNewType(call.builder.getHalfTy()) : type;
}

Value* load(const BuiltinCall& call, const VectorAccess& access) {
  Type* stored = storedType(call, call.resultType(), access);
  Value* value = call.builder.CreateAlignedLoad(stored, addressOf(call, 0, stored, access), elementAlignment(stored));
  return access.isHalf ? convertFloat(call, value, call.resultType(), Rounding::Default) : value;
}

Value* store(const BuiltinCall& call, const VectorAccess& access) {
  Value* value = call.argument(0);
  Type* stored = storedType(call, value->getType(), access);
  if (access.isHalf) {
    value = convertFloat(call, value, stored, access.rounding);
  }
  return call.builder.CreateAlignedStore(value, addressOf(call, 1, stored, access), elementAlignment(stored));
}

Expansion findVectorAccess(const Prototype& prototype) {
  StringRef name = prototype.name;
  const bool isLoad = name.consume_front("vload");
  if ((!isLoad && !name.consume_front("vstore")) || prototype.parameters.size() != (isLoad ? 2 : 3) ||
      !prototype.parameters.back().isPointer) {
    return {};
  }
  VectorAccess access;
  access.isAligned = name.consume_front("a");
  access.isHalf = name.consume_front("_half");
  access.rounding = consumeRounding(name);
  if (!is_contained({"", "2", "3", "4", "8", "16"}, name)) {
    return {};
  }
  return [isLoad, access](const BuiltinCall& call) { return isLoad ? load(call, access) : store(call, access); };
}

uint64_t pointeeBytes(const Prototype::Parameter& pointer) {
  StringRef element = pointer.element;
  element.consume_front("unsigned ");
  const uint64_t bytes =
      StringSwitch<uint64_t>(element).Case("char", 1).Cases({"short", "half"}, 2).Cases({"int", "float"}, 4).Default(8);
  return bytes * PowerOf2Ceil(pointer.width);
}

/// The library copies bytes, and is told the size of an element.
Value* copyForGroup(const BuiltinCall& call) {
  const bool isToLocal = call.argument(0)->getType()->getPointerAddressSpace() == kLocal;
  const bool isStrided = call.instruction.arg_size() == 5;
  const std::string name = isToLocal ? "copy_to_local" : "copy_to_global";
  call.callLibrary(
      name + "(char*, char*, unsigned long, unsigned long, unsigned long)",
      {call.argument(0), call.argument(1), call.builder.getInt64(pointeeBytes(call.prototype.parameters[0])),
       call.argument(2), isStrided ? call.argument(3) : call.builder.getInt64(1)});
  return call.argument(isStrided ? 4 : 3);
}

/// A rectangle is a box of one plane.
Value* copyBoxForGroup(const BuiltinCall& call) {
  constexpr size_t kBoxArguments = 12;
  constexpr size_t kPlanes = 7;
  SmallVector<Value*> arguments(call.instruction.args());
  Value* event = arguments.pop_back_val();
  if (arguments.size() < kBoxArguments) {
    Value* one = call.builder.getInt64(1);
    const SmallVector<Value*> shape{one, arguments[kPlanes], one, arguments[kPlanes + 1], one};
    arguments.truncate(kPlanes);
    arguments.append(shape);
  }
  std::string key =
      arguments[0]->getType()->getPointerAddressSpace() == kLocal ? "copy_box_to_local" : "copy_box_to_global";
  key += "(char*, unsigned long, char*";
  for (size_t index = 3; index < kBoxArguments; ++index) {
    key += ", unsigned long";
  }
  call.callLibrary(key + ")", arguments);
  return event;
}

}  // namespace

Expansion findMemoryAccess(const Prototype& prototype) {
  const size_t count = prototype.parameters.size();
  if ((prototype.name == "async_work_group_copy" && count == 4) ||
      (prototype.name == "async_work_group_strided_copy" && count == 5)) {
    return copyForGroup;
  }
  if ((prototype.name == "async_work_group_copy_2D2D" && count == 10) ||
      (prototype.name == "async_work_group_copy_3D3D" && count == 13)) {
    return copyBoxForGroup;
  }
  if (prototype.name == "prefetch" && count == 2) {
    return [](const BuiltinCall& /*unused*/) -> Value* { return nullptr; };
  }
  if (prototype.name == "__translate_sampler_initializer") {
    return [](const BuiltinCall& call) { return call.builder.CreateIntToPtr(call.argument(0), call.resultType()); };
  }
  if (is_contained({"__to_global", "__to_local", "__to_private"}, prototype.name)) {
    return [](const BuiltinCall& call) {
      return call.callLibrary(call.prototype.name.substr(2) + "_space(void*)", {call.argument(0)});
    };
  }
  return findVectorAccess(prototype);
}

}  // namespace weft::compiler
