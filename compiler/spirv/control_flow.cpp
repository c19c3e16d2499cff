// The body of a function: its blocks, branches and phis.

#include "compiler/builtins/failure.h"
#include "compiler/frontend/leave_out_kernels.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/functions.h"
#include "compiler/spirv/newer.h"

namespace weft::compiler::spirv {
namespace {

using llvm::Twine;

/// Hints that Weft's own analyses have no use for.
constexpr spv::Op kHints[] = {spv::OpLoopMerge,        spv::OpSelectionMerge, spv::OpLifetimeStart,
                              spv::OpLifetimeStop,     spv::OpAssumeTrueKHR,  spv::OpLoopControlINTEL,
                              kOpSubgroupBlockPrefetch};

SmallVector<Id> targetsOf(const Instruction& terminator) {
  SmallVector<Id> targets;
  if (terminator.opcode == spv::OpBranch) {
    targets = {terminator[0]};
  } else if (terminator.opcode == spv::OpBranchConditional) {
    targets = {terminator[1], terminator[2]};
  }
  for (size_t index = 1; terminator.opcode == spv::OpSwitch && index < terminator.size(); index += 2) {
    targets.push_back(terminator[index]);
  }
  return targets;
}

class BodyReader {
 public:
  BodyReader(Reader& reader, const Reader::Callable& callable, SourceLines& lines)
      : reader_(reader), builder_(reader.builder), callable_(callable), lines_(lines) {}

  /// `body` starts at the first label.
  void read(ArrayRef<Instruction> body) {
    findBlocks(body);
    lines_.enter(*callable_.function);
    builder_.SetInsertPoint(BasicBlock::Create(builder_.getContext(), "", callable_.function));
    for (const auto [index, parameter] : llvm::enumerate(callable_.parameters)) {
      reader_.moveTo(*parameter);
      reader_.define(&callable_.argument(index));
    }
    copyBuiltInVariables(body);
    const SmallVector<Block*> order = orderBlocks(blockAt(body.front().result));
    for (Block* block : order) {
      block->entry = newBlock(builder_, "");
    }
    builder_.CreateBr(order.front()->entry);
    for (Block* block : order) {
      readBlock(*block);
    }
    for (const Phi& phi : phis_) {
      completePhi(phi);
    }
  }

 private:
  struct Block {
    ArrayRef<Instruction> instructions;
    bool isReached = false;
    BasicBlock* entry = nullptr;
    BasicBlock* exit = nullptr;  ///< Another, if an instruction needed branches of its own.
  };

  struct Phi {
    const Instruction* instruction;
    BasicBlock* block;
    Value* target;  ///< LLVM's phi, or the memory in which each predecessor leaves an aggregate.
  };

  void findBlocks(ArrayRef<Instruction> body) {
    while (!body.empty()) {
      const size_t length =
          1 + body.drop_front().take_until([](const Instruction& each) { return each.opcode == spv::OpLabel; }).size();
      ArrayRef<Instruction> instructions = body.take_front(length);
      while (instructions.back().opcode == spv::OpLine || instructions.back().opcode == spv::OpNoLine) {
        instructions = instructions.drop_back();
      }
      blocks_[body.front().result].instructions = instructions;
      body = body.drop_front(length);
    }
  }

  Block& blockAt(Id label) {
    const auto found = blocks_.find(label);
    reader_.require(found != blocks_.end(), "%" + Twine(label) + " is not a block of this function");
    return found->second;
  }

  /// The blocks that can be reached, each after those that dominate it, whatever their order in the module.
  SmallVector<Block*> orderBlocks(Block& first) {
    SmallVector<Block*> order;
    SmallVector<std::pair<Block*, SmallVector<Id>>> path;
    const auto enter = [&](Block& block) {
      if (!std::exchange(block.isReached, true)) {
        path.emplace_back(&block, targetsOf(block.instructions.back()));
      }
    };
    enter(first);
    while (!path.empty()) {
      auto& [block, targets] = path.back();
      reader_.moveTo(block->instructions.back());
      if (targets.empty()) {
        order.push_back(path.pop_back_val().first);
      } else {
        enter(blockAt(targets.pop_back_val()));
      }
    }
    std::ranges::reverse(order);
    return order;
  }

  /// A built-in variable that is only loaded needs no memory. One whose address is used gets a private copy.
  void copyBuiltInVariables(ArrayRef<Instruction> body) {
    DenseSet<Id> copied;
    for (const Instruction& instruction : body) {
      for (size_t index = 0; instruction.opcode != spv::OpLoad && index < instruction.size(); ++index) {
        // A literal may be mistaken for an id here, which costs a copy that nothing reads.
        const Id id = uint32_t(instruction[index]);
        const Type* pointer = reader_.builtInVariables.lookup(id);
        if (pointer && copied.insert(id).second) {
          Value* copy = reader_.temporary(reader_.pointee(*pointer));
          builder_.CreateStore(loadBuiltInVariable(reader_, id), copy);
          reader_.defineLocal(id, {pointer, builder_.CreateAddrSpaceCast(copy, pointer->value)});
        }
      }
    }
  }

  void readBlock(Block& block) {
    builder_.SetInsertPoint(block.entry);
    lines_.forget();
    for (const Instruction& instruction : block.instructions.drop_front().drop_back(block.instructions.size() > 1)) {
      reader_.moveTo(instruction);
      if (instruction.opcode == spv::OpLine) {
        lines_.follow(instruction);
      } else if (instruction.opcode == spv::OpNoLine) {
        lines_.forget();
      } else if (instruction.opcode == spv::OpPhi) {
        startPhi(*block.entry);
      } else if (instruction.opcode == spv::OpUndef) {
        readConstant(reader_);
      } else if (!llvm::is_contained(kHints, instruction.opcode) && !readVariable(reader_)) {
        readOperation(reader_);
      }
    }
    reader_.moveTo(block.instructions.back());
    readTerminator();
    block.exit = builder_.GetInsertBlock();
  }

  void readTerminator() {
    const Instruction& instruction = reader_.instruction();
    const Type& result = *callable_.type->parts[0];
    switch (instruction.opcode) {
      case spv::OpBranch:
        builder_.CreateBr(blockAt(instruction[0]).entry);
        break;
      case spv::OpBranchConditional:
        builder_.CreateCondBr(reader_.value(0, builder_.getInt1Ty()), blockAt(instruction[1]).entry,
                              blockAt(instruction[2]).entry);
        break;
      case spv::OpSwitch:
        readSwitch();
        break;
      case spv::OpReturn:
        reader_.require(result.is(spv::OpTypeVoid), "the function must return a value");
        builder_.CreateRetVoid();
        break;
      case spv::OpReturnValue:
        if (result.isAggregate()) {
          reader_.store(reader_.object(0, result), callable_.function->getArg(0));
          builder_.CreateRetVoid();
        } else {
          builder_.CreateRet(reader_.object(0, result).value);
        }
        break;
      case spv::OpUnreachable:
        builder_.CreateUnreachable();
        break;
      default:
        reader_.refuse("a block must end in a branch or a return");
    }
  }

  void readSwitch() {
    const Instruction& instruction = reader_.instruction();
    Value* selector = reader_.scalarInteger(0);
    llvm::SwitchInst* choice = builder_.CreateSwitch(selector, blockAt(instruction[1]).entry);
    DenseSet<llvm::ConstantInt*> seen;
    for (size_t index = 2; index < instruction.size(); index += 2) {
      llvm::ConstantInt* literal =
          builder_.getInt(llvm::APInt(64, instruction[index]).trunc(selector->getType()->getIntegerBitWidth()));
      reader_.require(seen.insert(literal).second, "the case " + Twine(literal->getZExtValue()) + " is given twice");
      choice->addCase(literal, blockAt(instruction[index + 1]).entry);
    }
  }

  void startPhi(BasicBlock& block) {
    const Type& type = reader_.sized(reader_.resultType());
    Value* target = nullptr;
    if (type.isAggregate()) {
      target = reader_.temporary(type);
      reader_.define(reader_.load(type, target));
    } else {
      auto* node = llvm::PHINode::Create(type.value, 0);
      node->insertInto(&block, block.begin());
      target = node;
      reader_.define(target);
    }
    phis_.push_back({&reader_.instruction(), &block, target});
  }

  void completePhi(const Phi& phi) {
    const Instruction& instruction = *phi.instruction;
    reader_.moveTo(instruction);
    DenseMap<BasicBlock*, size_t> operands;
    for (size_t index = 0; index < instruction.size(); index += 2) {
      operands[blockAt(instruction[index + 1]).exit] = index;
    }
    for (BasicBlock* predecessor : llvm::predecessors(phi.block)) {
      const auto found = operands.find(predecessor);
      reader_.require(found != operands.end(), "there must be a value for each block that leads here");
      const Object incoming = reader_.object(found->second, reader_.resultType());
      if (auto* node = llvm::dyn_cast<llvm::PHINode>(phi.target)) {
        node->addIncoming(incoming.value, predecessor);
      } else {
        builder_.SetInsertPoint(predecessor->getTerminator());
        reader_.store(incoming, phi.target);
      }
    }
  }

  Reader& reader_;
  Builder& builder_;
  const Reader::Callable& callable_;
  SourceLines& lines_;
  DenseMap<Id, Block> blocks_;
  std::vector<Phi> phis_;
};

}  // namespace

void defineFunction(Reader& reader, ArrayRef<Instruction> instructions, SourceLines& lines) {
  const ArrayRef<Instruction> body =
      instructions.drop_until([](const Instruction& each) { return each.opcode == spv::OpLabel; });
  const auto callable = reader.functions.find(instructions.front().result);
  if (body.empty() || callable == reader.functions.end() || callable->second.function->getName() == kAssertionName) {
    return;
  }
  reader.moveTo(instructions.front());
  reader.isInFunction = true;
  try {
    BodyReader(reader, callable->second, lines).read(body);
  } catch (const Unsupported& cause) {
    markUnsupported(*callable->second.function, cause.what());
  }
  reader.forgetLocals();
}

}  // namespace weft::compiler::spirv
