#include "compiler/cost/tuning.h"
#include "compiler/vectorize/addresses.h"
#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

void prefetchAhead(BundleBuilder& builder, Instruction& access) {
  const std::optional<int64_t> ahead = numberIn(access, kPrefetch);
  Value* pointer = getLoadStorePointerOperand(&access);
  const int64_t stride = builder.shapes.of(pointer).lanes.amount.value_or(0);
  if (!ahead || stride <= 0 || stride > tuning::kLineBytes) {
    return;
  }
  Builder& ir = builder.ir;
  const Mask allLanes;
  Addresses addresses(builder, pointer, allLanes);
  for (unsigned row = 0; row < builder.rowsOf(pointer); ++row) {
    Value* first = addresses.first({row, 0});
    for (int64_t offset = 0; offset < stride * builder.bundle.span(); offset += tuning::kLineBytes) {
      // As for reading, into the nearest cache, and of data.
      ir.CreateIntrinsic(
          Intrinsic::prefetch, {first->getType()},
          {ir.CreatePtrAdd(first, ir.getInt64(*ahead + offset)), ir.getInt32(0), ir.getInt32(3), ir.getInt32(1)});
    }
  }
}

}  // namespace weft::compiler
