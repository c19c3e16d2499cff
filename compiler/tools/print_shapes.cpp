#include "compiler/tools/print_shapes.h"

#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/Support/FormattedStream.h>

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

using namespace llvm;

namespace {

std::string describe(const Stride& stride) {
  if (!stride.amount || stride.isUniform()) {
    return stride.amount ? "uniform" : "varying";
  }
  const std::string text = "stride " + std::to_string(*stride.amount);
  return stride.isExact()   ? text
         : stride.bits == 0 ? "likely " + text
                            : text + " in " + std::to_string(stride.bits) + " bits";
}

class Annotator : public AssemblyAnnotationWriter {
 public:
  explicit Annotator(const Shapes& shapes) : shapes_(shapes) {}

  void emitBasicBlockStartAnnot(const BasicBlock* block, formatted_raw_ostream& stream) override {
    const Divergence& divergence = shapes_.divergence();
    stream << (divergence.isJoin(block) ? "  ; join\n" : "") << (divergence.isPartial(block) ? "  ; partial\n" : "");
  }

  void printInfoComment(const Value& value, formatted_raw_ostream& stream) override {
    const auto* instruction = dyn_cast<Instruction>(&value);
    if (instruction && instruction->isTerminator() && shapes_.divergence().branches(instruction->getParent())) {
      stream << "    ; divergent";
    } else if (instruction && !value.getType()->isVoidTy()) {
      const Shape shape = shapes_.of(&value);
      stream << "    ; lanes: " << describe(shape.lanes) << ", rows: " << describe(shape.rows)
             << (shapes_.isGuess(instruction) ? ", guessed" : "");
    }
  }

 private:
  const Shapes& shapes_;
};

}  // namespace

void printShapes(raw_ostream& stream, const Kernel& kernel) {
  const Flow flow(*kernel.body);
  Extent extent = Extent::withRows(kernel);
  extent.guessing = lookUp(kernel.given().regions, 0, &RegionSchedule::guesses).value_or(Guessing::Nothing);
  const Shapes shapes(flow, extent);
  Annotator annotator(shapes);
  kernel.body->print(stream, &annotator);
}

}  // namespace weft::compiler
