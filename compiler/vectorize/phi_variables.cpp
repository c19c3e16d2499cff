#include "compiler/vectorize/phi_variables.h"

namespace weft::compiler {

using namespace llvm;

namespace {

Type* typeOf(const Value* variable) { return cast<AllocaInst>(variable)->getAllocatedType(); }

}  // namespace

const Widened& PhiVariables::variablesOf(const PHINode& phi) {
  const auto [variables, isNew] = variables_.try_emplace(&phi);
  if (isNew) {
    variables->second = builder_.widen(
        &phi, [&](unsigned) { return newVariable(builder_.ir, phi.getType(), phi.getName()); },
        [&](Part) { return newVariable(builder_.ir, builder_.wideType(phi.getType()), phi.getName()); });
  }
  return variables->second;
}

void PhiVariables::clear(const BasicBlock* block, bool willBeAssigned) {
  for (const PHINode& phi : block->phis()) {
    const Widened& variables = variablesOf(phi);
    for (Value* variable : concat<Value* const>(variables.leads, variables.vectors)) {
      Type* type = typeOf(variable);
      builder_.ir.CreateStore(willBeAssigned ? UndefValue::get(type) : Constant::getNullValue(type), variable);
    }
  }
}

void PhiVariables::assign(const BasicBlock* from, const BasicBlock* to, const Mask& mask, bool isFirst) {
  Builder& ir = builder_.ir;
  const bool blends = !isFirst && !mask.isFull() && builder_.shapes.divergence().isJoin(to);
  // Elsewhere all lanes come by one edge, but it may not be this one.
  Value* isTaken = isFirst || blends || to->phis().empty() ? ir.getTrue() : mask.any(ir);
  auto write = [&](Value* variable, Value* value, Value* lanes) {
    if (lanes || isTaken != ir.getTrue()) {
      Value* old = ir.CreateLoad(typeOf(variable), variable);
      value = lanes ? builder_.blend(lanes, value, old) : ir.CreateSelect(isTaken, value, old);
    }
    ir.CreateStore(value, variable);
  };
  for (const PHINode& phi : to->phis()) {
    Value* incoming = phi.getIncomingValueForBlock(from);
    if (isa<UndefValue>(incoming)) {
      continue;
    }
    const Widened& variables = variablesOf(phi);
    for (const auto& [row, variable] : enumerate(variables.leads)) {
      write(variable, builder_.lead(incoming, row), nullptr);
    }
    for (const auto& [part, variable] : zip(builder_.parts(builder_.rowsOf(&phi)), variables.vectors)) {
      write(variable, builder_.vector(incoming, part), blends ? mask.of(part) : nullptr);
    }
  }
}

void PhiVariables::read(const BasicBlock* block) {
  for (const PHINode& phi : block->phis()) {
    Widened values = variablesOf(phi);
    for (Value*& value : concat<Value*>(values.leads, values.vectors)) {
      value = builder_.ir.CreateLoad(typeOf(value), value, phi.getName());
    }
    builder_.define(&phi, std::move(values));
  }
}

}  // namespace weft::compiler
