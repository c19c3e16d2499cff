#include "compiler/lower/bind_subroutines.h"

#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

namespace {

void listCalleesFirst(Function& function, SetVector<Function*>& list) {
  for (const Instruction& instruction : instructions(function)) {
    if (Function* callee = subroutineCalledBy(&instruction); callee && !list.contains(callee)) {
      listCalleesFirst(*callee, list);
    }
  }
  list.insert(&function);
}

Value* copyByValue(const llvm::Argument& parameter, Value* source, Function& function) {
  Builder builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  AllocaInst* copy = builder.CreateAlloca(parameter.getParamByValType());
  copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
  builder.CreateMemCpy(copy, copy->getAlign(), source, parameter.getParamAlign(),
                       *copy->getAllocationSize(function.getDataLayout()));
  return builder.CreatePointerBitCastOrAddrSpaceCast(copy, parameter.getType());
}

/// Needs its callers bound.
void bind(Function& original, const Kernel& kernel) {
  const Function& body = *kernel.body;
  const auto parameters =
      to_vector(concat<Type* const>(body.getFunctionType()->params(), original.getFunctionType()->params()));
  Function* bound = kernel.newFunction("weft.call." + original.getName(), parameters, original.getReturnType());
  bound->setLinkage(GlobalValue::InternalLinkage);
  bound->addFnAttr(original.getFnAttribute(kSubroutine));
  bound->splice(bound->end(), &original);
  for (const auto& [input, argument] : zip_first(body.args(), bound->args())) {
    AttrBuilder attributes(body.getContext(), input.getAttributes());
    argument.addAttrs(attributes.removeAttribute(Attribute::NoUndef));
    argument.setName(input.getName());
  }
  for (const auto& [parameter, argument] : zip_equal(original.args(), drop_begin(bound->args(), body.arg_size()))) {
    parameter.replaceAllUsesWith(parameter.hasByValAttr() ? copyByValue(parameter, &argument, *bound) : &argument);
  }
  for (CallInst* call : callsOf(original)) {
    SmallVector<Value*> arguments(make_pointer_range(call->getFunction()->args()));
    arguments.truncate(body.arg_size());
    append_range(arguments, call->args());
    replaceAndErase(call, Builder(call).CreateCall(bound, arguments));
  }
  original.eraseFromParent();
}

/// What `given` is called in `subroutine`, or null if it has no name there.
Value* translate(Value* given, Function& subroutine, unsigned inputs) {
  if (const auto* argument = dyn_cast<llvm::Argument>(given)) {
    return argument->getArgNo() < inputs ? subroutine.getArg(argument->getArgNo()) : nullptr;
  }
  // Local variables are placed only in the body, and any expression may be made of one.
  const auto* variable = dyn_cast<GlobalVariable>(given);
  return (isa<ConstantData>(given) && !isa<UndefValue>(given)) || (variable && variable->getAddressSpace() != kLocal)
             ? given
             : nullptr;
}

void share(llvm::Argument& parameter, ArrayRef<CallInst*> calls, unsigned inputs) {
  const auto valueAt = [&](const CallInst* call) {
    return translate(call->getArgOperand(parameter.getArgNo()), *parameter.getParent(), inputs);
  };
  Value* shared = valueAt(calls.front());
  if (!shared || shared == &parameter || !all_equal(map_range(calls, valueAt))) {
    return;
  }
  parameter.replaceAllUsesWith(shared);
  if (const auto* input = dyn_cast<llvm::Argument>(shared)) {
    for (CallInst* call : calls) {
      call->setArgOperand(input->getArgNo(), call->getArgOperand(parameter.getArgNo()));
    }
  }
}

}  // namespace

void bindSubroutines(Kernel& kernel) {
  SetVector<Function*> functions;
  listCalleesFirst(*kernel.body, functions);
  // Inlining the kernel may have dropped the last call of some.
  const auto uncalled = filter_to_vector(kernel.functions(), [&](Function* each) { return !functions.contains(each); });
  for_each(uncalled, [](Function* each) { each->deleteBody(); });
  for_each(uncalled, [](Function* each) { each->eraseFromParent(); });
  for (Function* subroutine : drop_begin(reverse(functions))) {
    bind(*subroutine, kernel);
  }
}

void shareArguments(Kernel& kernel) {
  const auto subroutines =
      filter_to_vector(kernel.functions(), [](const Function* each) { return !each->use_empty(); });
  for (Function* subroutine : subroutines) {
    const auto calls = callsOf(*subroutine);
    for (llvm::Argument& parameter : subroutine->args()) {
      share(parameter, calls, kernel.body->arg_size());
    }
  }
  for (Function* subroutine : reverse(subroutines)) {
    for (CallInst* call : callsOf(*subroutine)) {
      for (const llvm::Argument& parameter : subroutine->args()) {
        if (parameter.use_empty()) {
          call->setArgOperand(parameter.getArgNo(), PoisonValue::get(parameter.getType()));
        }
      }
    }
  }
}

}  // namespace weft::compiler
