#include "compiler/ir/kernel.h"

#include <llvm/IR/Dominators.h>
#include <numeric>

#include "compiler/ir/retarget.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

const Schedule& Kernel::given() const {
  static const Schedule& nothing = *new Schedule;  // A compile may outlast the destructors that `exit` runs.
  return hasFullEffort() ? variant.options.schedule : nothing;
}

std::optional<unsigned> Kernel::numberOf(const Loop& loop) const {
  const auto* found = find_if(loopHeaders, [&](const Value* header) { return header == loop.getHeader(); });
  return found == loopHeaders.end() ? std::nullopt : std::optional<unsigned>(found - loopHeaders.begin() + 1);
}

bool Kernel::isDistinctObject(const Value* object) const {
  const auto* parameter = dyn_cast<llvm::Argument>(object);
  if (!parameter || parameter->getArgNo() < indexOf(Input::Parameters)) {
    return isa<AllocaInst, GlobalVariable>(object);
  }
  const unsigned index = parameter->getArgNo() - indexOf(Input::Parameters);
  const Argument& argument = signature.arguments[index];
  const bool isDistinct = argument.isRestrict || (!facts().arguments.empty() && facts().arguments[index].isDistinct);
  return argument.kind == Argument::Kind::LocalPointer ||
         (argument.kind == Argument::Kind::GlobalPointer && isDistinct);
}

Axes Kernel::axesOf(const Function& function) const {
  const auto region = find_if(regions.list, [&](const Region& each) { return each.function == &function; });
  const bool isTurned = region != regions.list.end() &&
                        lookUp(schedule.regions, region - regions.list.begin() + 1, &RegionSchedule::isTurned) == true;
  return isTurned ? axes().turned() : axes();
}

uint64_t Kernel::mergedTileLimit(unsigned axis) const {
  // Far above what an executor would ask for, and small enough that positions fit 32 bits.
  constexpr Size3 kLargestTile = {1 << 24, 1 << 16, 1 << 16};
  return schedule.tile ? (*schedule.tile)[axis == axes().lanes ? 0 : axis == axes().rows ? 1 : 2] : kLargestTile[axis];
}

std::optional<uint64_t> Kernel::tileSize(unsigned axis) const {
  if (largestTileSize(axis) == 1) {
    return 1;
  }
  if (!mergesGroups() && facts().localSize && (facts().hasUniformGroups || signature.needsUniformGroups)) {
    return (*facts().localSize)[axis];
  }
  return std::nullopt;
}

uint64_t Kernel::tileGrain(unsigned axis) const {
  if (const std::optional<uint64_t> size = tileSize(axis)) {
    return *size;
  }
  // The executor keeps to this. More than a vector would keep it from dividing a small launch.
  const bool hasWholeGroups = mergesGroups() && facts().localSize && facts().hasUniformGroups;
  return hasWholeGroups && isVectorized() && axis == axes().lanes
             ? std::gcd(std::gcd((*facts().localSize)[axis], mergedTileLimit(axis)), target.vectorBits / 32)
             : 1;
}

uint64_t Kernel::largestTileSize(unsigned axis) const {
  if (mergesGroups()) {
    return std::min(mergedTileLimit(axis), facts().globalSize ? (*facts().globalSize)[axis] : UINT64_MAX);
  }
  return facts().localSize ? (*facts().localSize)[axis] : kMaxGroupSize;
}

SmallVector<Function*> Kernel::functions() const {
  SmallVector<Function*> all = {body};
  append_range(all, make_pointer_range(make_filter_range(module, isSubroutine)));
  return all;
}

SmallVector<Function*> Kernel::regionsAndSubroutines() const {
  SmallVector<Function*> all = map_to_vector(regions.list, [](const Region& each) { return each.function; });
  append_range(all, drop_begin(functions()));
  return all;
}

uint64_t Kernel::size() const {
  const SmallVector<Function*> all = regions.list.empty() ? functions() : regionsAndSubroutines();
  return sum_of(map_range(all, [](const Function* each) -> uint64_t { return each->getInstructionCount(); }));
}

Function* Kernel::newFunction(const Twine& name, ArrayRef<Type*> parameters, Type* result) const {
  auto* type = FunctionType::get(result ? result : Type::getVoidTy(module.getContext()), parameters, false);
  Function* function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  setTarget(*function, target);
  if (isVectorized()) {
    // LLVM does not align the stack for what it spills, and a vector that straddles two cache lines costs twice.
    function->addFnAttr(Attribute::getWithStackAlignment(module.getContext(), Align(target.vectorBits / 8)));
  }
  return function;
}

void numberLoops(Kernel& kernel) {
  const DominatorTree dominators(*kernel.body);
  const LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    kernel.loopHeaders.emplace_back(loop->getHeader());
  }
}

}  // namespace weft::compiler
