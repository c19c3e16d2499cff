#include "compiler/debug/prepare_for_debugger.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "compiler/entry/input_values.h"
#include "compiler/sources.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Makes `file` lead gdb to the real one, or else to a copy below `folder`. Without either, gdb still stops at lines.
void leadToText(DIFile& file, const std::string& folder) {
  Source source(file.getFilename(), file.getSource().value_or(""));
  SmallString<128> path(source.isReal() ? file.getFilename() : StringRef(source.save(folder)));
  if (!path.empty() && !sys::fs::make_absolute(path)) {
    file.replaceOperandWith(0, MDString::get(file.getContext(), sys::path::filename(path)));
    file.replaceOperandWith(1, MDString::get(file.getContext(), sys::path::parent_path(path)));
  }
}

/// What every source function is given to see.
struct ExtraVariable {
  StringRef name;
  DIType* type;
  Value* storage;
  DIExpression* location;
};

void addIds(Builder& builder, DIBuilder& debug, SmallVector<ExtraVariable>& variables) {
  Function& entry = *builder.GetInsertBlock()->getParent();
  Type* size = builder.getInt64Ty();
  DIType* type = debug.createArrayType(3 * 64, 64, debug.createBasicType("size_t", 64, dwarf::DW_ATE_unsigned),
                                       debug.getOrCreateArray({debug.getOrCreateSubrange(0, 3)}));
  auto add = [&](StringRef name, function_ref<Value*(unsigned axis)> id) {
    Value* storage = newVariable(builder, ArrayType::get(size, 3));
    for (unsigned axis = 0; axis < 3; ++axis) {
      builder.CreateStore(id(axis), builder.CreateConstGEP1_64(size, storage, axis));
    }
    variables.push_back({name, type, storage, debug.createExpression()});
  };
  auto local = [&](unsigned axis) {
    return loadField(builder, size, entry.getArg(1), offsetof(WorkItem, localId), axis);
  };
  auto group = [&](unsigned axis) {
    return loadField(builder, size, entry.getArg(1), offsetof(WorkItem, groupId), axis);
  };
  add("local_id", local);
  add("group_id", group);
  add("global_id", [&](unsigned axis) {
    auto launch = [&](size_t field) { return loadField(builder, size, entry.getArg(0), field, axis); };
    Value* origin = builder.CreateMul(group(axis), launch(offsetof(Launch, localSize)));
    return builder.CreateAdd(builder.CreateAdd(origin, launch(offsetof(Launch, globalOffset))), local(axis));
  });
}

/// Clang describes `local` variables as static ones, but each group has its own, in its arena.
void addLocalVariables(const Kernel& kernel, Builder& builder, DIBuilder& debug,
                       SmallVector<ExtraVariable>& variables) {
  Value* item = builder.GetInsertBlock()->getParent()->getArg(1);
  Value* arena = newVariable(builder, builder.getPtrTy());
  builder.CreateStore(loadField(builder, builder.getPtrTy(), item, offsetof(WorkItem, localArena)), arena);
  for (const auto& [variable, offset] : kernel.localLayout.offsets) {
    SmallVector<DIGlobalVariableExpression*> descriptions;
    variable->getDebugInfo(descriptions);
    for (const DIGlobalVariableExpression* description : descriptions) {
      variables.push_back({description->getVariable()->getName(), description->getVariable()->getType(), arena,
                           debug.createExpression({dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, offset})});
    }
  }
}

void declareInEveryFrame(Function& entry, DIBuilder& debug, ArrayRef<ExtraVariable> variables) {
  DenseSet<std::pair<const DISubprogram*, const DILocation*>> frames;
  for (Instruction& instruction : instructions(entry)) {
    const DILocation* location = instruction.getDebugLoc();
    DISubprogram* function = location && !isa<PHINode>(instruction) ? location->getScope()->getSubprogram() : nullptr;
    if (!function || !frames.insert({function, location->getInlinedAt()}).second) {
      continue;
    }
    for (const ExtraVariable& extra : variables) {
      debug.insertDeclare(
          extra.storage,
          debug.createAutoVariable(function, extra.name, function->getFile(), function->getLine(), extra.type),
          extra.location, location, instruction.getIterator());
    }
  }
}

/// gdb knows no address spaces, and on a CPU needs none.
void dropAddressSpaces(Function& entry) {
  for (Instruction& instruction : instructions(entry)) {
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      unsigned space = 0;
      const DIExpression* rest = DIExpression::extractAddressClass(record.getExpression(), space);
      record.setExpression(DIExpression::get(entry.getContext(), rest ? rest->getElements() : ArrayRef<uint64_t>()));
    }
  }
}

}  // namespace

void prepareForDebugger(Kernel& kernel) {
  Function& entry = *kernel.body;
  DISubprogram* subprogram = kernel.description;
  entry.setSubprogram(subprogram);
  dropAddressSpaces(entry);
  Builder builder(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  DIBuilder debug(kernel.module, false, subprogram->getUnit());
  SmallVector<ExtraVariable> extras;
  addIds(builder, debug, extras);
  addLocalVariables(kernel, builder, debug, extras);
  declareInEveryFrame(entry, debug, extras);
  // Variables stay in memory, and lines in order.
  entry.addFnAttr(Attribute::NoInline);
  entry.addFnAttr(Attribute::OptimizeNone);
  entry.addFnAttr("frame-pointer", "all");
  DebugInfoFinder found;
  found.processModule(kernel.module);
  SetVector<DIFile*> files;
  files.insert_range(map_range(found.subprograms(), [](const DIScope* each) { return each->getFile(); }));
  files.insert_range(map_range(found.compile_units(), [](const DIScope* each) { return each->getFile(); }));
  files.remove(nullptr);
  for (DIFile* file : files) {
    leadToText(*file, kernel.variant.options.sourceFolder);
  }
}

}  // namespace weft::compiler
