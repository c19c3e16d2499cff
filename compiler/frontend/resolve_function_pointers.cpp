#include "compiler/frontend/resolve_function_pointers.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>
#include <set>

#include "compiler/builtins/failure.h"
#include "compiler/error.h"
#include "compiler/frontend/limits.h"
#include "compiler/ir/basics.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Above null, and even, since C++ takes an odd pointer to a member for a place in a virtual table.
constexpr uint64_t kAddressStep = 16;

using Addresses = MapVector<Function*, ConstantInt*>;

std::string quoted(const Function& function) { return "'" + demangle(function.getName()) + "'"; }

bool isCallee(const Use& use) { return isa<CallInst>(use.getUser()) && cast<CallInst>(use.getUser())->isCallee(&use); }

Addresses numberFunctions(Module& module) {
  Addresses addresses;
  for (Function& function : module) {
    function.removeDeadConstantUsers();
    if (!all_of(function.uses(), isCallee)) {
      ConstantInt* number = Builder(module.getContext()).getInt64(kAddressStep * (addresses.size() + 1));
      function.replaceUsesWithIf(ConstantExpr::getIntToPtr(number, function.getType()), std::not_fn(isCallee));
      addresses[&function] = number;
    }
  }
  return addresses;
}

void makeDirect(CallInst& call, const Addresses& addresses) {
  BasicBlock* before = call.getParent();
  BasicBlock* after = before->splitBasicBlock(&call);
  before->getTerminator()->eraseFromParent();
  Builder builder(&call);
  PHINode* result = call.getType()->isVoidTy() ? nullptr : builder.CreatePHI(call.getType(), 0);
  builder.SetInsertPoint(before);
  SwitchInst* choice = builder.CreateSwitch(builder.CreatePtrToInt(call.getCalledOperand(), builder.getInt64Ty()),
                                            newBlock(builder, "stray"));
  for (const auto& [function, address] : addresses) {
    if (function->getFunctionType() == call.getFunctionType() && !function->isDeclaration()) {
      builder.SetInsertPoint(newBlock(builder, "direct"));
      choice->addCase(address, builder.GetInsertBlock());
      CallInst* direct = builder.CreateCall(function, SmallVector<Value*>(call.args()));
      direct->setCallingConv(function->getCallingConv());
      direct->setAttributes(function->getAttributes());
      builder.CreateBr(after);
      if (result) {
        result->addIncoming(direct, builder.GetInsertBlock());
      }
    }
  }
  builder.SetInsertPoint(choice->getDefaultDest());
  insertFailure(builder, quoted(*before->getParent()) + " called through a pointer to no function of that type");
  builder.CreateUnreachable();
  if (result) {
    call.replaceAllUsesWith(result->getNumIncomingValues() > 0 ? result
                                                               : cast<Value>(PoisonValue::get(call.getType())));
    if (result->getNumIncomingValues() == 0) {
      result->eraseFromParent();
    }
  }
  call.eraseFromParent();
}

/// Breaks the cycles of calls that lead through a function whose address is taken.
class CycleBreaker {
 public:
  explicit CycleBreaker(const Addresses& addresses) : addresses_(addresses) {}

  void run(Module& module) {
    // The originals are read until every copy is made, and then only those that lie on no cycle are called.
    SmallVector<std::pair<CallInst*, Function*>> entries;
    for (Function* caller : to_vector(make_pointer_range(module.getFunctionDefs()))) {
      for (CallInst* call : collect<CallInst>(*caller)) {
        if (Function* callee = call->getCalledFunction(); callee && !leadsBack(*callee, *caller)) {
          entries.emplace_back(call, &enter(*callee, {}));
        }
      }
    }
    for (const auto [call, callee] : entries) {
      call->setCalledOperand(callee);
    }
  }

 private:
  using Running = std::set<Function*>;

  /// With `function` itself.
  const SetVector<Function*>& reachOf(Function& function) {
    const auto [known, isNew] = reaches_.try_emplace(&function);
    SetVector<Function*>& reach = known->second;
    reach.insert(&function);
    for (size_t next = 0; isNew && next < reach.size(); ++next) {
      for (const CallInst* call : collect<CallInst>(*reach[next])) {
        if (Function* callee = call->getCalledFunction()) {
          reach.insert(callee);
        }
      }
    }
    return reach;
  }

  bool leadsBack(Function& callee, Function& caller) { return reachOf(callee).contains(&caller); }

  bool liesOnCycle(Function& function) {
    return any_of(make_first_range(addresses_), [&](Function* taken) {
      return leadsBack(*taken, function) && any_of(collect<CallInst>(function), [&](const CallInst* call) {
               return call->getCalledFunction() && leadsBack(*call->getCalledFunction(), *taken);
             });
    });
  }

  /// What to call for `function` while `running` are under way.
  Function& enter(Function& function, Running running) {
    if (function.isDeclaration() || !liesOnCycle(function)) {
      return function;
    }
    std::erase_if(running, [&](Function* each) { return !leadsBack(function, *each); });
    if (addresses_.contains(&function)) {
      running.insert(&function);
    }
    Function*& copy = copies_[{&function, running}];
    if (!copy) {
      if (copies_.size() > kMaxCopiesForPointers) {
        throw Error(Error::Cause::Program, "error: " + quoted(function) + " and others of its type may call each " +
                                               "other through pointers in too many ways\n");
      }
      ValueToValueMapTy map;
      copy = CloneFunction(&function, map);
      copy->setLinkage(GlobalValue::InternalLinkage);
      redirectCalls(*copy, running);
    }
    return *copy;
  }

  void redirectCalls(Function& copy, const Running& running) {
    for (CallInst* call : collect<CallInst>(copy)) {
      Function* callee = call->getCalledFunction();
      if (callee && running.contains(callee)) {
        call->setCalledOperand(&refusalFor(*callee));
      } else if (callee) {
        call->setCalledOperand(&enter(*callee, running));
      }
    }
  }

  Function& refusalFor(Function& function) {
    Function*& refusal = refusals_[&function];
    if (!refusal) {
      refusal = Function::Create(function.getFunctionType(), GlobalValue::InternalLinkage, "", function.getParent());
      refusal->setCallingConv(function.getCallingConv());
      Builder builder(BasicBlock::Create(function.getContext(), "", refusal));
      insertFailure(builder, quoted(function) + " recursed through a pointer, which OpenCL does not allow");
      builder.CreateUnreachable();
    }
    return *refusal;
  }

  const Addresses& addresses_;
  std::map<Function*, SetVector<Function*>> reaches_;
  std::map<std::pair<Function*, Running>, Function*> copies_;
  DenseMap<Function*, Function*> refusals_;
};

}  // namespace

void resolveFunctionPointers(Module& module) {
  const Addresses addresses = numberFunctions(module);
  bool hasIndirectCalls = false;
  for (Function& function : module) {
    for (CallInst* call : collect<CallInst>(function)) {
      if (!isa<Function, InlineAsm>(call->getCalledOperand())) {
        makeDirect(*call, addresses);
        hasIndirectCalls = true;
      }
    }
  }
  if (hasIndirectCalls) {
    CycleBreaker(addresses).run(module);
  }
}

}  // namespace weft::compiler
