// LLVM's x86 back end lowers a shuffle of bytes in two steps: one that moves whole words across the register, and one
// within each 128 bits. It counts on the first becoming a shuffle of words. But with AVX-512 it keeps the bytes if they
// come straight from arithmetic, in the hope of a masked instruction, and so splits that step again, for ever.
//
// Lowering makes such shuffles itself, for shifts and products, so no form of the IR is safe. The linker therefore
// sends LLVM's calls here, and a shuffle that is made during lowering gets elements as wide as its mask allows.

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/CodeGen/SelectionDAG.h>
#include <llvm/Support/SaveAndRestore.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// At other times the combiner would narrow the elements again.
constinit thread_local bool isLowering = false;

}  // namespace

#define LEGALIZE "_ZN4llvm12SelectionDAG8LegalizeEv"
#define LEGALIZE_OP "_ZN4llvm12SelectionDAG10LegalizeOpEPNS_6SDNodeERNS_14SmallSetVectorIS2_Lj16EEE"
#define GET_VECTOR_SHUFFLE \
  "_ZN4llvm12SelectionDAG16getVectorShuffleENS_3EVTERKNS_5SDLocENS_7SDValueES5_NS_8ArrayRefIiEE"

using GraphLowering = void(SelectionDAG&);
GraphLowering lowerGraph asm("__real_" LEGALIZE);
GraphLowering lowerGraphWidening asm("__wrap_" LEGALIZE);

using NodeLowering = bool(SelectionDAG&, SDNode*, SmallSetVector<SDNode*, 16>&);
NodeLowering lowerNode asm("__real_" LEGALIZE_OP);
NodeLowering lowerNodeWidening asm("__wrap_" LEGALIZE_OP);

using ShuffleMaker = SDValue(SelectionDAG&, EVT, const SDLoc&, SDValue, SDValue, ArrayRef<int>);
ShuffleMaker makeShuffle asm("__real_" GET_VECTOR_SHUFFLE);
ShuffleMaker makeWidestShuffle asm("__wrap_" GET_VECTOR_SHUFFLE);

void lowerGraphWidening(SelectionDAG& graph) {
  const SaveAndRestore lowering(isLowering, true);
  lowerGraph(graph);
}

bool lowerNodeWidening(SelectionDAG& graph, SDNode* node, SmallSetVector<SDNode*, 16>& updated) {
  const SaveAndRestore lowering(isLowering, true);
  return lowerNode(graph, node, updated);
}

SDValue makeWidestShuffle(SelectionDAG& graph, EVT type, const SDLoc& place, SDValue first, SDValue second,
                          ArrayRef<int> mask) {
  const unsigned bits = type.getScalarSizeInBits();
  SmallVector<int, 32> pairs;
  if (!isLowering || !type.is512BitVector() || bits >= 32 || !widenShuffleMaskElts(mask, pairs)) {
    return makeShuffle(graph, type, place, first, second, mask);
  }
  const MVT wider = MVT::getVectorVT(MVT::getIntegerVT(2 * bits), pairs.size());
  return graph.getBitcast(type, makeWidestShuffle(graph, wider, place, graph.getBitcast(wider, first),
                                                  graph.getBitcast(wider, second), pairs));
}

}  // namespace weft::compiler
