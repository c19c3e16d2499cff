#pragma once

#include "compiler/vectorize/bundle_builder.h"

namespace weft::compiler {

/// The addresses of one load, store or atomic operation in a bundle, in whichever form is cheapest to use.
class Addresses {
 public:
  Addresses(BundleBuilder& builder, Value* pointer, const Mask& mask);

  /// Of a pointer that keeps its stride: where the part's first lane is, or would be if it were active.
  Value* start(Part part);

  /// Of any pointer: where the part's first lane is, if it is active.
  Value* first(Part part);

  /// A vector of pointers.
  Value* vector(Part part);

  /// A pointer for each lane. Those of inactive lanes point to scratch memory.
  SmallVector<Value*> lanes(Part part);

  /// An integer for each lane, which differs as its address does, and the address that one such stands for.
  Value* places(Part part);
  Value* addressAt(Value* place);

  struct Words {
    Value* addresses;
    Value* bytesBefore;
  };
  /// Places of four bytes that hold each lane's `bytes`, and reach into no other page. Needs a bounded object.
  Words wordsAround(Part part, unsigned bytes);

  struct Run {
    Value* start;    ///< Where the first lane would be.
    Value* members;  ///< The lanes that keep to the run.
    Value* strays;   ///< Those that were tested and do not.
    Value* holds;    ///< Whether there are no strays.
    Value* places;   ///< Of all lanes, as integers.
  };
  /// Tests whether the active lanes are `stride` bytes apart, counting from `lane`.
  Run testRun(Part part, int64_t stride, unsigned lane);
  /// The same, counting from the first active lane.
  Run testRunOfActive(Part part, int64_t stride);
  /// Tests the same of the strays of `first`, counting back from the last lane.
  Run testRest(const Run& first, int64_t stride);

 private:
  Run testRunThrough(Value* lane, Value* places, Value* tested, int64_t stride);
  SmallVector<Value*> lanesOrScratch(Part part);
  Value* startOfRow(unsigned row);
  /// The address near the object that has the low bits of `address`.
  Value* nearLargeObject(Value* address);
  /// The low 32 bits of an integer, or of a pointer's offset from the object, without wider arithmetic on the way.
  Value* low32Bits(Value* original, Part part, unsigned depth = 0);
  Value* computeForLane(Value* original, Part part, unsigned lane);
  /// How many 32-bit values `computeForLane` takes out of vectors.
  unsigned countVaryingTerms(const Value* original) const;
  Value* offsetInObject(Value* address);
  Value* objectPlus(Value* offset);

  BundleBuilder& builder_;
  Builder& ir_;
  Value* pointer_;
  const Mask& mask_;
  Shape shape_;
  Value* object_ = nullptr;
};

}  // namespace weft::compiler
