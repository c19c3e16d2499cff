#include "compiler/lower/apply_facts.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include "compiler/ir/denormals.h"

namespace weft::compiler {

using namespace llvm;

namespace {

void applySizesAlong(const Kernel& kernel, unsigned axis) {
  const LaunchFacts& facts = kernel.facts();
  auto set = [&](Input input, uint64_t value) {
    Value* argument = kernel.input(input, axis);
    argument->replaceAllUsesWith(ConstantInt::get(argument->getType(), value));
  };
  if (const std::optional<uint64_t> size = kernel.tileSize(axis)) {
    set(Input::TileSize, *size);
  }
  if (kernel.largestTileSize(axis) == 1) {
    set(Input::Position, 0);
  }
  if (facts.hasZeroOffset) {
    set(Input::GlobalOffset, 0);
  }
  if (facts.localSize) {
    set(Input::LocalSize, (*facts.localSize)[axis]);
  }
  if (facts.globalSize) {
    set(Input::GlobalSize, (*facts.globalSize)[axis]);
  }
  if (facts.globalSize && facts.localSize) {
    set(Input::GroupCount, divideCeil((*facts.globalSize)[axis], (*facts.localSize)[axis]));
  }
  if (facts.globalSize && (*facts.globalSize)[axis] == 1 && facts.hasZeroOffset) {
    set(Input::GlobalId, 0);
    set(Input::GroupId, 0);
  }
}

void applyImageFormat(const Kernel& kernel, const Value* image, uint64_t format) {
  for (LoadInst* load : collect<LoadInst>(*kernel.body)) {
    int64_t offset = 0;
    const Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, load->getDataLayout());
    if (base != image || !load->getType()->isIntegerTy(32)) {
      continue;
    }
    if (offset == offsetof(ImageDescriptor, channelOrder)) {
      replaceAndErase(load, ConstantInt::get(load->getType(), Lo_32(format)));
    } else if (offset == offsetof(ImageDescriptor, channelType)) {
      replaceAndErase(load, ConstantInt::get(load->getType(), Hi_32(format)));
    }
  }
}

void applyValue(const Kernel& kernel, const Argument& argument, Value* parameter, uint64_t value) {
  Constant* bits = ConstantInt::get(Type::getInt64Ty(parameter->getContext()), value);
  Type* type = parameter->getType();
  if (argument.kind == Argument::Kind::Image) {
    applyImageFormat(kernel, parameter, value);
  } else if (argument.kind == Argument::Kind::Sampler) {
    parameter->replaceAllUsesWith(ConstantExpr::getIntToPtr(bits, type));
  } else if (argument.kind == Argument::Kind::Value && !type->isPointerTy() &&
             !(type->isFPOrFPVectorTy() && flushesDenormals(kernel.module))) {
    if (Constant* constant = ConstantFoldLoadFromConst(bits, type, kernel.module.getDataLayout())) {
      parameter->replaceAllUsesWith(constant);
    }
  }
}

}  // namespace

void applySizes(Kernel& kernel) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    applySizesAlong(kernel, axis);
  }
}

void applyArguments(Kernel& kernel) {
  for (const auto& [index, facts] : enumerate(kernel.facts().arguments)) {
    if (facts.value) {
      applyValue(kernel, kernel.signature.arguments[index], kernel.input(Input::Parameters, index), *facts.value);
    }
  }
}

}  // namespace weft::compiler
