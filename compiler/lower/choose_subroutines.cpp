#include "compiler/lower/choose_subroutines.h"

#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/subroutines.h"
#include "compiler/lower/inline_calls.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool refersToLocalVariable(const Value* value) {
  if (isa<GlobalValue>(value)) {
    return value->getType()->getPointerAddressSpace() == kLocal;
  }
  return isa<Constant>(value) && any_of(cast<Constant>(value)->operand_values(), refersToLocalVariable);
}

/// What concerns other work-items, or the layout of memory, must be where the passes see it.
bool belongsInBody(const Instruction& instruction) {
  const Value* pointer = getLoadStorePointerOperand(&instruction);
  const std::optional<Primitive> primitive = primitiveOf(&instruction);
  return instruction.isAtomic() || (instruction.isVolatile() && (!pointer || addressSpaceOf(pointer) != kPrivate)) ||
         (primitive > Primitive::HasFma && primitive != Primitive::MaxSubGroupSize) ||
         any_of(instruction.operand_values(), refersToLocalVariable);
}

/// Nothing is simplified yet, so this leaves out what soon will be.
bool isOperation(const Instruction& instruction) {
  const Value* pointer = getLoadStorePointerOperand(&instruction);
  const bool isOfVariable = pointer && isa<AllocaInst>(pointer);
  const bool isJump = isa<BranchInst>(instruction) && instruction.getNumSuccessors() == 1;
  return !isa<AllocaInst, GetElementPtrInst, CastInst, LifetimeIntrinsic>(instruction) && !isOfVariable && !isJump;
}

struct Node {
  Function* function;
  SmallVector<Node*> callees;  ///< One for each call.
  uint64_t ownSize = 0;
  uint64_t calls = 0;
  bool mayStay = true;

  bool stays = false;
  uint64_t size = 0;        ///< With what is inlined into it.
  uint64_t operations = 0;  ///< With its largest subroutine too, since calls are mostly alternatives.
};

class Planner {
 public:
  explicit Planner(Function& body) { visit(body); }

  /// Lets a function stay a call if its further copies would add `growth`. Returns the size of the whole kernel.
  uint64_t plan(uint64_t growth, uint64_t smallest) {
    uint64_t total = 0;
    for (Node* node : calleesFirst_) {
      node->size = node->ownSize;
      uint64_t called = 0;
      for (const Node* callee : node->callees) {
        node->size = SaturatingAdd(node->size, callee->stays ? callee->function->arg_size() : callee->size);
        called = std::max(called, callee->operations - (callee->stays ? 0 : callee->size));
      }
      node->operations = SaturatingAdd(node->size, called);
      const bool isAsked = node->function->hasFnAttribute(Attribute::NoInline);
      node->stays = node->mayStay && node->calls > 0 && node->size >= smallest &&
                    SaturatingMultiply(node->calls - 1, node->size) >=
                        std::min(growth, isAsked ? tuning::kNoinlineGrowth : growth);
      total = SaturatingAdd(total, node->stays || node->calls == 0 ? node->size : 0);
    }
    return total;
  }

  void mark() const {
    for (const Node* node : make_filter_range(calleesFirst_, [](const Node* each) { return each->stays; })) {
      node->function->addFnAttr(kSubroutine, std::to_string(node->operations));
    }
  }

 private:
  Node& visit(Function& function) {
    const auto [known, isNew] = nodes_.try_emplace(&function, Node{&function});
    Node& node = known->second;
    if (!isNew) {
      return node;
    }
    for (Instruction& instruction : instructions(function)) {
      node.ownSize += isOperation(instruction);
      node.mayStay &= !belongsInBody(instruction);
      Function* callee = isa<CallInst>(instruction) ? cast<CallInst>(instruction).getCalledFunction() : nullptr;
      if (callee && !callee->isDeclaration() && !isColdPath(*callee)) {
        Node& called = *node.callees.emplace_back(&visit(*callee));
        ++called.calls;
        node.mayStay &= called.mayStay;
      }
    }
    calleesFirst_.push_back(&node);
    return node;
  }

  std::map<const Function*, Node> nodes_;
  std::vector<Node*> calleesFirst_;
};

}  // namespace

void chooseSubroutines(Kernel& kernel) {
  const unsigned budget =
      kernel.given().inlining.value_or(kernel.hasFullEffort() ? tuning::kMostInlined : tuning::kMostInlinedQuickly);
  Planner planner(*kernel.body);
  if (budget == 0) {
    planner.plan(0, 0);
  } else {
    // A kernel that is large in any case gains little from its last few calls.
    const uint64_t least = planner.plan(tuning::kInliningGrowths.back(), tuning::kSmallestSubroutine);
    for (const uint64_t growth : tuning::kInliningGrowths) {
      if (planner.plan(growth, tuning::kSmallestSubroutine) <=
          std::max<uint64_t>(budget, SaturatingAdd(least, uint64_t{budget} / 4))) {
        break;
      }
    }
  }
  planner.mark();
  if (kernel.functions().size() > 1) {
    kernel.schedule.inlining = budget;
  }
}

}  // namespace weft::compiler
