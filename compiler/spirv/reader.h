#pragma once

// What Clang emits often breaks SPIR-V's rules in harmless ways, so passing the validator is not asked of a module.
// Instead, whatever takes an operand checks it, through the functions here, before LLVM sees it.

#include <unordered_map>

#include "compiler/ir/basics.h"
#include "compiler/spirv/annotations.h"
#include "compiler/spirv/read_module.h"

namespace weft::compiler::spirv {

struct Type {
  const Instruction* declaration = nullptr;
  llvm::Type* value = nullptr;   ///< Null for a function or an opaque structure.
  llvm::Type* stored = nullptr;  ///< In memory, where a `bool` is a byte. Null if it has no size.
  /// Members; an element or pointee; a result and parameters; or the image that is sampled.
  SmallVector<const Type*, 1> parts;
  uint64_t scalars = 1;
  unsigned depth = 0;

  bool is(spv::Op opcode) const { return declaration->opcode == opcode; }
  bool isAggregate() const { return value && value->isAggregateType(); }
  /// Of a structure, array or vector.
  uint64_t partCount() const;
  const Type& part(uint64_t index) const { return *parts[value->isStructTy() ? index : 0]; }
};

/// What an id stands for, if it is not a type, function or label.
struct Object {
  const Type* type = nullptr;
  /// A structure or array is a constant, or else lives in private memory as Clang would keep it, and this is its
  /// address. That memory is written only where the object is defined.
  Value* value = nullptr;
  // What is known of a pointer from how it was made.
  bool isVolatile = false;
  bool isPacked = false;
};

/// The kinds of scalar that an operand may be, or be a vector of.
enum Scalars : uint8_t { kBools = 1, kIntegers = 2, kFloats = 4, kNumbers = kIntegers | kFloats };

/// Whether `type` is one of `scalars`, or a vector of one.
bool isOf(const llvm::Type* type, unsigned scalars);

/// 1 for a scalar.
unsigned widthOf(const llvm::Type* type);

/// The state of one translation, and the instruction that it has reached. Operands are named by their index in that.
class Reader {
 public:
  Reader(const Binary& binary, const Settings& settings, llvm::Module& module)
      : binary(binary), annotations(binary), settings(settings), module(module), builder(module.getContext()) {}

  const Instruction& instruction() const { return *instruction_; }
  void moveTo(const Instruction& instruction) { instruction_ = &instruction; }

  [[noreturn]] void refuse(const llvm::Twine& reason) const { binary.refuse(instruction(), reason); }
  void require(bool condition, const llvm::Twine& reason) const;
  [[noreturn]] void lack(const llvm::Twine& reason) const { binary.lack(instruction(), reason); }
  /// Throws `Unsupported` if the result has a decoration that Weft lacks.
  void checkDecorations() const;
  /// From now on whatever uses `id` is unsupported too, unless that gets a definition after all.
  void markUnsupported(Id id, const Unsupported& cause) { unsupported_.try_emplace(id, cause); }

  const Type& type(Id id) const;
  const Type& resultType() const { return type(instruction().resultType); }
  llvm::Type* resultType(unsigned scalars) const;
  const Type& sized(const Type& type) const;
  const Type& pointee(const Type& pointer) const;

  Object object(size_t index) const { return objectNamed(instruction()[index]); }
  Object objectNamed(Id id) const;
  /// An operand that is held as `type` is. Pointers to different types are alike.
  Object object(size_t index, const Type& type) const;
  Object pointer(size_t index) const;
  Value* value(size_t index, unsigned scalars) const;
  Value* value(size_t index, llvm::Type* type) const;
  Value* scalarInteger(size_t index) const;
  /// A scalar integer, widened without its sign or narrowed.
  Value* integer(size_t index, unsigned bits);
  uint64_t constant(size_t index) const { return constantNamed(instruction()[index]); }
  uint64_t constantNamed(Id id) const;

  /// Gives the instruction its result.
  void define(Value* value) { define({.type = &resultType(), .value = value}); }
  void define(Object object);
  /// Returns whether there is a value.
  bool defineIfAny(Value* value);
  void defineLocal(Id id, const Object& object) { locals_[id] = object; }
  void forgetLocals() { locals_.shrink_and_clear(); }

  llvm::Align checkedAlignment(uint64_t bytes) const;
  /// At least that of `type`, and more if the decorations of `id` ask for it.
  llvm::Align alignmentOf(Id id, const Type& type) const;
  uint64_t sizeOf(const Type& type) const { return module.getDataLayout().getTypeAllocSize(sized(type).stored); }

  llvm::AllocaInst* temporary(const Type& type) { return newVariable(builder, sized(type).stored); }
  /// Of an aggregate.
  Value* addressOf(const Object& object);
  Value* load(const Type& type, Value* address, llvm::Align alignment = {}, bool isVolatile = false);
  void store(const Object& object, Value* address, llvm::Align alignment = {}, bool isVolatile = false);
  Value* toStored(const Object& object);
  Value* fromStored(const Type& type, Value* stored);

  const Binary& binary;
  const Annotations annotations;
  const Settings& settings;
  llvm::Module& module;
  Builder builder;

  struct Callable {
    const Type* type = nullptr;
    Function* function = nullptr;
    SmallVector<const Instruction*> parameters;

    llvm::Argument& argument(size_t parameter) const {
      return *function->getArg(parameter + (type->parts[0]->isAggregate() ? 1 : 0));
    }
  };
  const Callable& function(Id id) const;

  std::unordered_map<Id, Type> types;
  DenseMap<Id, Callable> functions;
  /// For each type of function, that of its address, which the module need not declare.
  std::unordered_map<const Type*, Type> addressTypes;
  /// The variables that stand for functions such as `get_global_id`, with their pointer types.
  DenseMap<Id, const Type*> builtInVariables;
  /// Local variables, with the values that they have at the start of each work-group.
  SmallVector<std::pair<llvm::GlobalVariable*, Object>> initializedLocals;
  /// What stands for the address of each function until all are declared.
  DenseMap<Id, llvm::GlobalVariable*> functionAddresses;
  bool isInFunction = false;

 private:
  [[noreturn]] void refuseId(Id id, const char* wanted) const;

  const Instruction* instruction_ = nullptr;
  std::unordered_map<Id, Unsupported> unsupported_;
  DenseMap<Id, Object> globals_;
  DenseMap<Id, Object> locals_;
  DenseMap<Value*, llvm::GlobalVariable*> storedConstants_;
};

}  // namespace weft::compiler::spirv
