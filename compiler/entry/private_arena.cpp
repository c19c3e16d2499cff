#include "compiler/entry/private_arena.h"

#include "compiler/analysis/bundle.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// An array's length is an odd multiple of this. Each then starts aligned, and no two share their cache sets.
constexpr uint64_t kItemCountUnit = 32;

}  // namespace

PrivateArena::PrivateArena(const Kernel& kernel) {
  unsigned largestBundle = 1;
  for (const unsigned index : seq<unsigned>(kernel.regions.list.size())) {
    largestBundle = std::max(largestBundle, Bundle::of(kernel, index).items());
  }
  slotBytes = alignTo(kernel.slotArrays.bytesPerItem() * largestBundle, kMaxAlignment);
  const uint64_t context = kernel.contextArrays.bytesPerItem();
  if (context == 0) {
    fixedItems = 1;
  } else if (hasFixedItemCount(kernel)) {
    fixedItems = kernel.largestTileSize(0) * kernel.largestTileSize(1) * kernel.largestTileSize(2);
  }
  bytes =
      slotBytes + context * (fixedItems ? alignTo(*fixedItems, kItemCountUnit) | kItemCountUnit : 2 * kItemCountUnit);
  bytesPerItem = fixedItems ? 0 : context;
}

Value* PrivateArena::lengthFor(Builder& builder, Value* items) {
  Value* rounded = builder.CreateAnd(builder.CreateAdd(items, builder.getInt64(kItemCountUnit - 1)), -kItemCountUnit);
  return builder.CreateOr(rounded, kItemCountUnit);
}

}  // namespace weft::compiler
