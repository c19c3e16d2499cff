#include "compiler/vectorize/transpose.h"

#include <llvm/Analysis/VectorUtils.h>

#include <array>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Four 32-bit elements fill the 128 bits within which shuffles are cheap.
constexpr int kQuad = 4;
using Quads = std::array<Value*, kQuad>;

int lengthOf(const Value* vector) { return cast<FixedVectorType>(vector->getType())->getNumElements(); }

/// Shifts then do the work. What goes into a word is frozen, or an unused component would poison the rest.
bool fitsOneWord(const Type* type, unsigned components) {
  const unsigned bits = type->getScalarSizeInBits() * components;
  return type->getScalarSizeInBits() >= 8 && (bits == 16 || bits == 32);
}

/// How many components each 32-bit word holds, if a lane has several such words; otherwise 1.
unsigned componentsPerWord(const Type* type, unsigned components) {
  const unsigned bits = type->getScalarSizeInBits();
  return (bits == 8 || bits == 16) && bits * components > 32 && bits * components % 32 == 0 ? 32 / bits : 1;
}

/// The bits of `vector` as elements of another type.
Value* reinterpret(Builder& ir, Value* vector, Type* element) {
  const unsigned length = vector->getType()->getPrimitiveSizeInBits() / element->getPrimitiveSizeInBits();
  Type* type = FixedVectorType::get(element, length);
  const auto* earlier = dyn_cast<BitCastInst>(vector);
  return earlier && earlier->getSrcTy() == type ? earlier->getOperand(0)
                                                : ir.CreateBitCast(ir.CreateFreeze(vector), type);
}

bool isMadeOfQuads(const Type* type, unsigned components, unsigned lanes) {
  return type->getScalarSizeInBits() == 32 && components % kQuad == 0 && lanes % kQuad == 0;
}

/// Applies `pattern`, in which 4 to 7 stand for elements of `right`, to each pair of quads.
Value* shuffleQuads(Builder& ir, Value* left, Value* right, std::array<int, kQuad> pattern) {
  const int length = lengthOf(left);
  return ir.CreateShuffleVector(left, right, map_to_vector(seq(length), [&](int index) {
                                  const int source = pattern[index % kQuad];
                                  return source / kQuad * length + index / kQuad * kQuad + source % kQuad;
                                }));
}

/// Transposes the 4 x 4 matrix that the four vectors hold in each of their quads.
Quads transposeQuads(Builder& ir, const Quads& rows) {
  Value* low01 = shuffleQuads(ir, rows[0], rows[1], {0, 4, 1, 5});
  Value* low23 = shuffleQuads(ir, rows[2], rows[3], {0, 4, 1, 5});
  Value* high01 = shuffleQuads(ir, rows[0], rows[1], {2, 6, 3, 7});
  Value* high23 = shuffleQuads(ir, rows[2], rows[3], {2, 6, 3, 7});
  return {shuffleQuads(ir, low01, low23, {0, 1, 4, 5}), shuffleQuads(ir, low01, low23, {2, 3, 6, 7}),
          shuffleQuads(ir, high01, high23, {0, 1, 4, 5}), shuffleQuads(ir, high01, high23, {2, 3, 6, 7})};
}

Value* quadOf(Builder& ir, Value* vector, unsigned number) {
  return ir.CreateShuffleVector(vector, createSequentialMask(number * kQuad, kQuad, 0));
}

}  // namespace

Value* extractComponent(Builder& ir, Value* interleaved, unsigned components, unsigned index) {
  Type* type = interleaved->getType();
  const unsigned lanes = lengthOf(interleaved) / components;
  const unsigned bits = type->getScalarSizeInBits();
  if (fitsOneWord(type, components)) {
    Value* words = reinterpret(ir, interleaved, ir.getIntNTy(bits * components));
    Value* component = ir.CreateTrunc(ir.CreateLShr(words, index * bits), words->getType()->getWithNewBitWidth(bits));
    return ir.CreateBitCast(component, FixedVectorType::get(type->getScalarType(), lanes));
  }
  if (const unsigned perWord = componentsPerWord(type, components); perWord > 1) {
    Value* words =
        extractComponent(ir, reinterpret(ir, interleaved, ir.getInt32Ty()), components / perWord, index / perWord);
    return extractComponent(ir, reinterpret(ir, words, type->getScalarType()), perWord, index % perWord);
  }
  if (!isMadeOfQuads(type, components, lanes)) {
    return ir.CreateShuffleVector(interleaved, createStrideMask(index, components, lanes));
  }
  Quads rows{};
  for (const auto& [row, vector] : enumerate(rows)) {
    SmallVector<Value*> quads;
    for (unsigned lane = row; lane < lanes; lane += kQuad) {
      quads.push_back(quadOf(ir, interleaved, (lane * components + index) / kQuad));
    }
    vector = quads.size() == 1 ? quads.front() : concatenateVectors(ir, quads);
  }
  return transposeQuads(ir, rows)[index % kQuad];
}

Value* interleaveComponents(Builder& ir, ArrayRef<Value*> components) {
  Type* type = components.front()->getType();
  const unsigned lanes = lengthOf(components.front());
  const unsigned bits = type->getScalarSizeInBits();
  if (components.size() == 1) {
    return components.front();
  }
  if (fitsOneWord(type, components.size())) {
    Type* words = FixedVectorType::get(ir.getIntNTy(bits * components.size()), lanes);
    SmallVector<Value*> fields;
    for (const auto& [index, component] : enumerate(components)) {
      fields.push_back(ir.CreateShl(
          ir.CreateZExt(ir.CreateBitCast(ir.CreateFreeze(component), words->getWithNewBitWidth(bits)), words),
          index * bits));
    }
    return ir.CreateBitCast(ir.CreateOr(fields),
                            FixedVectorType::get(type->getScalarType(), lanes * components.size()));
  }
  if (const unsigned perWord = componentsPerWord(type, components.size()); perWord > 1) {
    SmallVector<Value*> words;
    for (ArrayRef<Value*> rest = components; !rest.empty(); rest = rest.drop_front(perWord)) {
      words.push_back(reinterpret(ir, interleaveComponents(ir, rest.take_front(perWord)), ir.getInt32Ty()));
    }
    return reinterpret(ir, interleaveComponents(ir, words), type->getScalarType());
  }
  if (!isMadeOfQuads(type, components.size(), lanes)) {
    return ir.CreateShuffleVector(concatenateVectors(ir, components), createInterleaveMask(lanes, components.size()));
  }
  SmallVector<Quads> transposed;
  for (ArrayRef<Value*> rest = components; !rest.empty(); rest = rest.drop_front(kQuad)) {
    transposed.push_back(transposeQuads(ir, {rest[0], rest[1], rest[2], rest[3]}));
  }
  SmallVector<Value*> quads;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    for (const Quads& rows : transposed) {
      quads.push_back(quadOf(ir, rows[lane % kQuad], lane / kQuad));
    }
  }
  return concatenateVectors(ir, quads);
}

}  // namespace weft::compiler
