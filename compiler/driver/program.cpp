#include "compiler/program.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>

#include "compiler/error.h"
#include "compiler/frontend/drop_empty_assembly.h"
#include "compiler/frontend/gather_constructors.h"
#include "compiler/frontend/keep_exits_in_loops.h"
#include "compiler/frontend/leave_out_kernels.h"
#include "compiler/frontend/loop_recursion.h"
#include "compiler/frontend/lower_opaque_types.h"
#include "compiler/frontend/make_block_kernels.h"
#include "compiler/frontend/options.h"
#include "compiler/frontend/replace_poison.h"
#include "compiler/frontend/resolve_function_pointers.h"
#include "compiler/frontend/run_clang.h"
#include "compiler/frontend/share_constants.h"
#include "compiler/frontend/share_samplers.h"
#include "compiler/frontend/signatures.h"
#include "compiler/ir/denormals.h"
#include "compiler/spirv/read_module.h"
#include "compiler/support/isolation.h"

namespace weft::compiler {
namespace {

/// Left to itself, a context prints its diagnostics and exits after an error.
void appendDiagnostic(const llvm::DiagnosticInfo* diagnostic, void* log) {
  llvm::raw_string_ostream stream(*static_cast<std::string*>(log));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  stream << llvm::LLVMContext::getDiagnosticMessagePrefix(diagnostic->getSeverity()) << ": ";
  diagnostic->print(printer);
  stream << "\n";
}

/// Undoes what Clang leaves for an optimiser and a system linker to settle.
void settleLinkage(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.hasAvailableExternallyLinkage()) {
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
  mendConstructorList(module);
  for (const char* name : {"llvm.global_dtors", "llvm.used", "llvm.compiler.used", "llvm.global.annotations"}) {
    if (llvm::GlobalVariable* list = module.getNamedGlobal(name)) {
      list->eraseFromParent();
    }
  }
}

/// A function that is both cold and not to be inlined stays a call, which only the library's may.
void allowInlining(llvm::Function& function) {
  if (function.hasFnAttribute(llvm::Attribute::NoInline)) {
    function.removeFnAttr(llvm::Attribute::Cold);
  }
}

void resolveAliases(llvm::Module& module) {
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

/// A program that includes a large library mostly calls little of it.
void eraseUncalled(llvm::Module& module) {
  // Callers mostly follow what they call.
  for (llvm::Function& function : llvm::make_early_inc_range(llvm::reverse(module))) {
    if (function.use_empty() && function.getCallingConv() != llvm::CallingConv::SPIR_KERNEL) {
      function.eraseFromParent();
    }
  }
}

Program makeProgram(llvm::Module& module, Program::Kind kind, std::string& log) {
  if (!module.getModuleInlineAsm().empty()) {
    throw Error(Error::Cause::Program, "error: the program uses inline assembly, which Weft does not support\n");
  }
  if (kind == Program::Kind::Executable) {
    resolveAliases(module);
    gatherConstructors(module);
    makeBlockKernels(module);
    resolveFunctionPointers(module);
    log += leaveOutKernels(module);
    eraseUncalled(module);
    shareConstants(module);
    keepExitsInLoops(module);
    loopRecursion(module);
  }
  std::string faults;
  llvm::raw_string_ostream faultStream(faults);
  if (llvm::verifyModule(module, &faultStream)) {
    throw Error(Error::Cause::Internal, "internal error, please report it: the program's IR is not valid: " + faults);
  }
  Program program{kind};
  if (kind == Program::Kind::Executable) {
    program.kernels = describeKernels(module);
    program.globalVariableBytes = measureGlobalVariables(module);
  }
  llvm::raw_string_ostream bitcode(program.bitcode);
  llvm::WriteBitcodeToFile(module, bitcode);
  return program;
}

using ModuleMaker = std::function<std::unique_ptr<llvm::Module>(llvm::LLVMContext&, BuildResult&)>;

BuildResult produce(Program::Kind kind, const ModuleMaker& makeModule) {
  BuildResult result;
  runIsolated([&] {
    llvm::LLVMContext context;
    context.setDiscardValueNames(true);
    context.setDiagnosticHandlerCallBack(appendDiagnostic, &result.log, /*RespectFilters=*/true);
    const std::unique_ptr<llvm::Module> module = makeModule(context, result);
    try {
      result.program = makeProgram(*module, kind, result.log);
    } catch (const Error& error) {
      throw Error(error.cause(), result.log + error.what());
    }
  });
  return result;
}

BuildResult compileTo(Program::Kind kind, std::string_view source, std::string_view optionText,
                      std::span<const Header> headers) {
  const CompileOptions options = parseCompileOptions(optionText);
  return produce(kind, [&](llvm::LLVMContext& context, BuildResult& result) {
    std::unique_ptr<llvm::Module> module = runClang(source, options, headers, context, result);
    settleLinkage(*module);
    settleBlocks(*module, llvm::is_contained(options.clangArguments, "-cl-uniform-work-group-size"));
    for (llvm::Function& function : module->getFunctionDefs()) {
      allowInlining(function);
      dropEmptyAssembly(function);
      replacePoison(function);
      function.addFnAttr(kInSourceOrder);
    }
    importSamplers(*module);
    lowerOpaqueTypes(*module);
    llvm::for_each(*module, keepNansAndInfinities);
    if (options.flushesDenormals) {
      setFlushesDenormals(*module);
    }
    return module;
  });
}

spirv::Settings spirvSettings(const Specializations& specializations, const CompileOptions& options) {
  const auto has = [&](std::string_view option) { return llvm::is_contained(options.clangArguments, option); };
  const bool isRelaxed = has("-cl-fast-relaxed-math");
  llvm::FastMathFlags flags;
  flags.setFast(isRelaxed || has("-cl-unsafe-math-optimizations"));
  flags.setNoSignedZeros(flags.noSignedZeros() || has("-cl-no-signed-zeros"));
  return {specializations, flags, has("-cl-uniform-work-group-size")};
}

std::unique_ptr<llvm::Module> parse(const Program& program, llvm::LLVMContext& context) {
  auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(program.bitcode, "program"), context);
  if (!module) {
    throw Error(Error::Cause::Binary, "error: the program cannot be read: " + llvm::toString(module.takeError()));
  }
  return std::move(*module);
}

}  // namespace

BuildResult build(std::string_view source, std::string_view options) {
  return compileTo(Program::Kind::Executable, source, options, {});
}

BuildResult compile(std::string_view source, std::string_view options, std::span<const Header> headers) {
  return compileTo(Program::Kind::Object, source, options, headers);
}

BuildResult translateSpirv(Program::Kind kind, std::string_view module, const Specializations& specializations,
                           std::string_view options) {
  const CompileOptions parsed = parseCompileOptions(options);
  const spirv::Settings settings = spirvSettings(specializations, parsed);
  return produce(kind, [&](llvm::LLVMContext& context, BuildResult& /*unused*/) {
    std::unique_ptr<llvm::Module> translated = spirv::readModule(module, settings, context);
    llvm::for_each(*translated, replacePoison);
    llvm::for_each(*translated, keepNansAndInfinities);
    if (parsed.flushesDenormals) {
      setFlushesDenormals(*translated);
    }
    return translated;
  });
}

BuildResult link(std::span<const Program* const> inputs, std::string_view options) {
  const LinkOptions parsed = parseLinkOptions(options);
  const auto kind = parsed.createsLibrary ? Program::Kind::Library : Program::Kind::Executable;
  return produce(kind, [&](llvm::LLVMContext& context, BuildResult& result) {
    auto whole = std::make_unique<llvm::Module>("program", context);
    llvm::Linker linker(*whole);
    for (const Program* input : inputs) {
      if (linker.linkInModule(parse(*input, context))) {
        throw Error(Error::Cause::Program, result.log);
      }
    }
    if (parsed.flushesDenormals) {
      setFlushesDenormals(*whole);
    }
    return whole;
  });
}

void checkBuildOptions(std::string_view options) { parseCompileOptions(options); }

}  // namespace weft::compiler
