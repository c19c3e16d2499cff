#include <llvm/Analysis/VectorUtils.h>

#include "compiler/vectorize/addresses.h"
#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

void loadTransposed(BundleBuilder& builder, LoadInst& load) {
  const Mask allLanes;
  Addresses addresses(builder, load.getPointerOperand(), allLanes);
  Type* downRows = FixedVectorType::get(load.getType(), builder.bundle.rows);
  const auto columns = map_to_vector(seq(builder.bundle.columns), [&](unsigned column) {
    return builder.join(map_to_vector(addresses.lanes({0, column}), [&](Value* address) -> Value* {
      return builder.ir.CreateAlignedLoad(downRows, address, Align(1));
    }));
  });
  builder.define(&load, nullptr, [&](Part part) { return builder.component(columns[part.column], part.row); });
}

void storeTransposed(BundleBuilder& builder, StoreInst& store) {
  const Mask allLanes;
  Addresses addresses(builder, store.getPointerOperand(), allLanes);
  const unsigned rows = builder.bundle.rows;
  for (unsigned column = 0; column < builder.bundle.columns; ++column) {
    Value* wide = builder.interleave(
        map_to_vector(seq(rows), [&](unsigned row) { return builder.vector(store.getValueOperand(), {row, column}); }));
    for (const auto& [lane, address] : enumerate(addresses.lanes({0, column}))) {
      builder.ir.CreateAlignedStore(builder.ir.CreateShuffleVector(wide, createSequentialMask(lane * rows, rows, 0)),
                                    address, Align(1));
    }
  }
}

}  // namespace weft::compiler
