#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/Allocator.h>

#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

#include "compiler/error.h"

namespace weft::compiler::spirv {

/// Wider than in a module, so that none is a value that `DenseMap` keeps for itself.
using Id = uint64_t;

/// The literal string that starts at `words`.
llvm::StringRef textOf(llvm::ArrayRef<uint32_t> words);

/// Something that may be valid, but that Weft lacks. It fails only the kernels that use it.
class Unsupported : public Error {
 public:
  explicit Unsupported(const std::string& message) : Error(Cause::Program, message) {}
};

/// Unless it `isNewer`, it has the operands that the grammar asks for. What its ids stand for has not been checked.
struct Instruction {
  using Operand = llvm::ArrayRef<uint32_t>;

  spv::Op opcode = spv::OpNop;
  Id resultType = 0;
  Id result = 0;
  llvm::ArrayRef<Operand> operands;  ///< Those after the result.
  const uint32_t* start = nullptr;
  bool isNewer = false;  ///< The parser does not know it, so each word is an operand.

  size_t size() const { return operands.size(); }
  /// An id, an enumerant or a literal number. Zero if the operand is left out, which is no id and the empty mask.
  uint64_t operator[](size_t index) const;
  llvm::StringRef text(size_t index) const;
};

/// A module's words, cut into instructions by SPIRV-Tools.
class Binary {
 public:
  /// Throws an `Error` unless `bytes` are a header and whole instructions.
  explicit Binary(std::string_view bytes);

  /// Throws an `Error` if an instruction does not follow the grammar.
  void requireGrammatical() const;

  /// Up to the first that is not grammatical. Without those of the extended sets that have no meaning, such as debug
  /// information.
  llvm::ArrayRef<Instruction> instructions() const { return instructions_; }

  /// Whether the header names LLVM's back end or Khronos' translator as the module's maker.
  bool comesFromLlvm() const;

  /// Throws an `Error` that shows `instruction` as assembly.
  [[noreturn]] void refuse(const Instruction& instruction, const llvm::Twine& reason) const;
  /// The same with an `Unsupported`.
  [[noreturn]] void lack(const Instruction& instruction, const llvm::Twine& reason) const;

  /// The first fault that SPIRV-Tools' validator finds, if any.
  std::string validatorComplaint() const;

 private:
  using Words = llvm::MutableArrayRef<uint32_t>;

  void checkHeader() const;
  /// Needs no grammar.
  void forEachInstruction(llvm::function_ref<void(spv::Op, Words)> visit);
  void blankWhatIsMeaningless();
  void hideWhatIsNewer();
  void parse();
  void add(Instruction instruction, llvm::ArrayRef<Instruction::Operand> operands);
  void addNewer(const uint32_t* start);
  std::string show(const Instruction& instruction) const;
  std::string complain(const Instruction& instruction, const llvm::Twine& reason) const;

  std::vector<uint32_t> words_;
  std::vector<uint32_t> parsable_;  ///< The same, with `OpNop` in the place of what the parser does not know.
  std::string extensionNotes_;      ///< The parser has only a number for such a thing, but its extension has a name.
  llvm::BumpPtrAllocator operands_;
  std::vector<Instruction> instructions_;
  std::string grammarFault_;
};

}  // namespace weft::compiler::spirv
