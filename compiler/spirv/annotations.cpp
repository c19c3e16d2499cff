#include "compiler/spirv/annotations.h"

#include "compiler/spirv/support.h"

namespace weft::compiler::spirv {

Annotations::Annotations(const Binary& binary) {
  for (const Instruction& instruction : binary.instructions()) {
    if (instruction.opcode == spv::OpName) {
      names_[instruction[0]] = instruction.text(1);
    } else if (instruction.opcode == spv::OpString) {
      names_[instruction.result] = instruction.text(0);
    } else if (instruction.opcode == spv::OpDecorate || instruction.opcode == spv::OpDecorateId) {
      add(instruction[0], instruction);
    } else if (instruction.opcode == spv::OpGroupDecorate) {
      for (const Instruction* decoration : llvm::to_vector(decorationsOf(instruction[0]))) {
        for (size_t index = 1; index < instruction.size(); ++index) {
          add(instruction[index], *decoration);
        }
      }
    }
  }
}

llvm::ArrayRef<const Instruction*> Annotations::decorationsOf(Id target) const {
  const auto found = decorations_.find(target);
  return found != decorations_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<const Instruction*>();
}

/// Repeats are dropped, which keeps each list short.
void Annotations::add(Id target, const Instruction& decoration) {
  if (!isSupportedDecoration(decoration)) {
    unsupported_[target] = &decoration;
    return;
  }
  const bool isRepeat = decoration[1] == spv::DecorationFuncParamAttr
                            ? has(target, spv::FunctionParameterAttribute(decoration[2]))
                            : has(target, spv::Decoration(decoration[1]));
  if (!isRepeat) {
    decorations_[target].push_back(&decoration);
  }
}

const Instruction* Annotations::find(Id target, spv::Decoration decoration) const {
  const auto all = decorationsOf(target);
  const auto* found = llvm::find_if(all, [&](const Instruction* each) { return (*each)[1] == decoration; });
  return found != all.end() ? *found : nullptr;
}

bool Annotations::has(Id parameter, spv::FunctionParameterAttribute attribute) const {
  return llvm::any_of(decorationsOf(parameter), [&](const Instruction* each) {
    return (*each)[1] == spv::DecorationFuncParamAttr && (*each)[2] == attribute;
  });
}

std::optional<uint64_t> Annotations::number(Id target, spv::Decoration decoration) const {
  const Instruction* found = find(target, decoration);
  return found ? std::optional((*found)[2]) : std::nullopt;
}

}  // namespace weft::compiler::spirv
