#pragma once

#include "compiler/spirv/reader.h"

namespace weft::compiler::spirv {

/// An argument of a built-in. SPIR-V's integers have no sign, but the name of an overload depends on it.
struct Actual {
  Actual(Value* number, bool isUnsigned = false) : value(number), isUnsigned(isUnsigned) {}

  static Actual pointer(Value* address, llvm::Type* pointee);
  /// Of a type such as "ocl_sampler".
  static Actual named(Value* value, std::string typeName);

  Value* value;
  bool isUnsigned;
  llvm::Type* pointee = nullptr;
  std::string typeName;
};

inline Actual asUnsigned(Value* number) { return {number, true}; }

/// Calls a built-in function of OpenCL C. Refuses the instruction if there is no such overload.
llvm::CallInst* callBuiltin(Reader& reader, const llvm::Twine& name, llvm::Type* result, ArrayRef<Actual> arguments);

/// Calls one that says yes or no with an `int`, or a vector of integers, and returns that as `bool`s.
Value* callTest(Reader& reader, const llvm::Twine& name, unsigned width, ArrayRef<Actual> arguments);

/// Whether `linkBuiltins` would find only the scalar form, and call that for each component of a vector result.
bool isCalledByComponent(const Function& builtin);

/// Such as "uchar4".
std::string openClName(llvm::Type* number, bool isUnsigned);

/// Such as "_rtz", for an `FPRoundingMode`.
const char* suffixOf(uint64_t rounding);

/// `scalar` itself if `width` is 1.
llvm::Type* withWidth(llvm::Type* scalar, unsigned width);

}  // namespace weft::compiler::spirv
