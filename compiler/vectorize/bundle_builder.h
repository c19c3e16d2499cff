#pragma once

#include "compiler/vectorize/mask.h"

namespace weft::compiler {

/// What stands for one value of a region in a bundle's code.
struct Widened {
  /// Its value in the first lane of each row, or of all rows if they are alike. There if its stride is known.
  SmallVector<Value*, 2> leads;
  /// Its value in every lane, row by row. There unless the leads and the stride say it all.
  SmallVector<Value*, 4> vectors;
};

/// Emits a bundle's code, and knows what stands in it for each value of the region.
///
/// A value that is itself a vector is widened lane after lane: four work-items' `float2` are x0 y0 x1 y1 x2 y2 x3 y3.
class BundleBuilder {
 public:
  BundleBuilder(Builder& builder, const Kernel& kernel, const Bundle& bundle, const Shapes& shapes)
      : ir(builder), kernel(kernel), bundle(bundle), shapes(shapes) {}

  Builder& ir;
  const Kernel& kernel;
  const Bundle bundle;
  const Shapes& shapes;

  void define(const Value* original, Widened widened) { values_[original] = std::move(widened); }

  using LeadMaker = llvm::function_ref<Value*(unsigned row)>;
  using VectorMaker = llvm::function_ref<Value*(Part)>;

  /// Makes whichever leads and vectors the shape of `original` calls for.
  Widened widen(const Value* original, LeadMaker lead, VectorMaker vector) const;
  void define(const Value* original, LeadMaker lead, VectorMaker vector) {
    define(original, widen(original, lead, vector));
  }

  unsigned rowsOf(const Value* original) const { return shapes.of(original).rows.isUniform() ? 1 : bundle.rows; }
  bool isSameInLanes(const Value* original) const { return shapes.of(original).lanes.isUniform(); }
  SmallVector<Part> parts(unsigned rows) const;

  Value* lead(Value* original, unsigned row);
  Value* vector(Value* original, Part part);
  /// The value of one work-item, whose number may be known only at run time.
  Value* lane(Value* original, Part part, Value* number);
  Value* lane(Value* original, Part part, unsigned number) { return lane(original, part, ir.getInt32(number)); }

  Type* wideType(Type* type) const;
  Value* broadcast(Value* value);
  /// The integers `first`, `first + stride` and so on, one for each lane.
  llvm::Constant* ramp(Type* type, int64_t first, int64_t stride) const;
  /// The lanes' values, one after another.
  Value* join(ArrayRef<Value*> values);
  /// One component of every lane's OpenCL vector, and the reverse.
  Value* component(Value* wide, unsigned index);
  Value* interleave(ArrayRef<Value*> components);
  bool wasInterleaved(const Value* wide) const { return components_.contains(wide); }
  /// `lanes` repeated for each component of a wide value of type `wide`.
  Value* spread(Value* lanes, Type* wide);
  Value* blend(Value* lanes, Value* ifActive, Value* otherwise);

  /// Emits a branch, and returns the value of the side taken.
  Value* choose(Value* condition, llvm::function_ref<Value*()> then, llvm::function_ref<Value*()> otherwise);

  static constexpr unsigned kFarthestField = 256;
  /// Where any value may be read and written freely, at offsets up to that.
  Value* scratch(Type* pointerType);
  /// `address` if `isActive`, and otherwise there.
  Value* addressOrScratch(Value* isActive, Value* address);

 private:
  DenseMap<const Value*, Widened> values_;
  /// What each interleaving was made of, which spares taking it apart again.
  DenseMap<const Value*, SmallVector<Value*, 4>> components_;
  Value* scratch_ = nullptr;
};

}  // namespace weft::compiler
