#include <llvm/IR/DebugInfo.h>

#include <mutex>

#include "compiler/builtins/link_builtins.h"
#include "compiler/ir/retarget.h"
#include "compiler/jit/code_image.h"
#include "compiler/jit/loaded_object.h"
#include "compiler/jit/machine.h"
#include "compiler/lower/extract_kernel.h"
#include "compiler/native.h"
#include "compiler/support/isolation.h"

namespace weft::compiler {

namespace {

/// Enough for the C library's `printf` on the longest number.
constexpr uint64_t kHostFunctionStack = 64 << 10;
/// Enough for `memcpy` and the executor's barrier.
constexpr uint64_t kSmallCallStack = 4 << 10;

struct Variables {
  std::unique_ptr<const LoadedObject> object;
  llvm::StringMap<std::span<std::byte>> byHostName;
};

std::shared_ptr<const Variables> loadVariables(const Program& program) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = extractVariables(program, context);
  llvm::StripDebugInfo(*module);
  const Target target = hostTarget({});
  Machine machine(target);
  retarget(*module, target, machine.dataLayout());
  auto variables = std::make_shared<Variables>();
  variables->object = std::make_unique<LoadedObject>(machine.emitObject(*module), false, findHostFunction);
  for (const llvm::GlobalVariable& variable : module->globals()) {
    if (variable.hasAttribute(kHostName) && !variable.isDeclaration()) {
      variables->byHostName[variable.getAttribute(kHostName).getValueAsString()] = {
          static_cast<std::byte*>(variables->object->find(variable.getName())),
          module->getDataLayout().getTypeAllocSize(variable.getValueType()).getFixedValue()};
    }
  }
  return variables;
}

struct Code {
  std::shared_ptr<const Variables> variables;
  std::unique_ptr<const LoadedObject> object;
};

}  // namespace

struct LoadedProgram::State {
  std::shared_ptr<const Program> program;
  std::mutex loading;
  std::shared_ptr<const Variables> variables;

  std::shared_ptr<const Variables> loadedVariables() {
    const std::lock_guard lock(loading);
    if (!variables) {
      runIsolated([&] { variables = loadVariables(*program); });
    }
    return variables;
  }
};

LoadedProgram::LoadedProgram(std::shared_ptr<const Program> program) : state_(std::make_unique<State>()) {
  state_->program = std::move(program);
}

LoadedProgram::~LoadedProgram() = default;

std::shared_ptr<const NativeKernel> LoadedProgram::load(std::string_view bytes, bool tellsPerf) {
  const CodeImage image = CodeImage::unpack(bytes);
  auto code = std::make_shared<Code>();
  bool callsHost = false;
  if (image.object.find(kVariablePrefix) != std::string_view::npos) {
    code->variables = state_->loadedVariables();
  }
  runIsolated([&] {
    code->object = std::make_unique<LoadedObject>(image.object, tellsPerf, [&](std::string_view name) -> void* {
      if (void* function = findHostFunction(name)) {
        callsHost = true;
        return function;
      }
      return code->variables ? code->variables->object->find(name) : nullptr;
    });
  });

  auto kernel = std::make_shared<NativeKernel>(image.needs);
  kernel->stackBytes = code->object->frameBytes() + (callsHost ? kHostFunctionStack : kSmallCallStack);
  kernel->runItem = reinterpret_cast<ItemFunction>(code->object->findByPrefix(kItemPrefix));
  kernel->runTile = reinterpret_cast<TileFunction>(code->object->findByPrefix(kTilePrefix));
  kernel->code = std::move(code);
  return kernel;
}

std::optional<std::span<std::byte>> LoadedProgram::findVariable(std::string_view name) {
  const auto& named = state_->loadedVariables()->byHostName;
  const auto found = named.find(name);
  return found != named.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace weft::compiler
