#include "compiler/frontend/run_clang.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/Stack.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "compiler/error.h"
#include "compiler/frontend/declare_intel_functions.h"
#include "compiler/frontend/limits.h"
#include "compiler/frontend/mend_declarations.h"
#include "compiler/frontend/source_files.h"
#include "compiler/sources.h"

namespace weft::compiler {
namespace {

constexpr const char* kFixedArguments[] = {
    "-triple",
    "spir64-unknown-unknown",
    "-finclude-default-header",
    "-fdeclare-opencl-builtins",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-D__OPENCL_VERSION__=310",
    "-DCL_VERSION_3_1=310",
    "-cl-kernel-arg-info",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-ferror-limit",
    "50",
    "-fno-builtin",
    "-fno-rtti",
    // No pass is run, but without this Clang leaves out inline functions and marks the rest as not to be optimised.
    "-O2",
    // Clang cannot say which object a destructor at program scope is for.
    "-fc++-static-destructors=none",
    // No library is there to guard static variables; `guardStatics` does it.
    "-fno-threadsafe-statics",
    // Or a cast of a constant that is out of range is folded to poison.
    "-fno-strict-float-cast-overflow",
    // No library is there to multiply and divide `_Complex` numbers.
    "-complex-range=improved",
    // GPU code reads memory through whatever type suits it.
    "-relaxed-aliasing",
    // Older compilers only warned about these.
    "-Wno-error=implicit-int",
    "-Wno-error=incompatible-function-pointer-types",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=return-mismatch",
    // A string's length may count its final NUL.
    "-Wno-null-character",
    "-Wno-unknown-warning-option",
};

/// These need the atomic types and the collective functions of OpenCL C 2.0.
constexpr std::string_view kExtensionsOfVersion2[] = {"cl_ext_float_atomics", "cl_khr_work_group_uniform_arithmetic"};

/// Clang declares the functions of these extensions by their features, which it has only in later versions.
constexpr std::string_view kFeaturesOfExtensions[] = {"__opencl_c_integer_dot_product_", "__opencl_c_kernel_clock_"};

/// An extension's macro is defined exactly where its functions are.
void defineExtensions(unsigned version, std::vector<std::string>& arguments) {
  for (const std::string_view extension : languageExtensions()) {
    const bool isThere = version >= 200 || !llvm::is_contained(kExtensionsOfVersion2, extension);
    arguments.push_back((isThere ? "-D" : "-U") + std::string(extension));
  }
  for (const std::string_view feature : languageFeatures()) {
    if (llvm::any_of(kFeaturesOfExtensions, [&](std::string_view prefix) { return feature.starts_with(prefix); })) {
      arguments.push_back("-D" + std::string(feature));
    }
  }
}

std::vector<std::string> makeArguments(const CompileOptions& options) {
  std::vector<std::string> arguments(std::begin(kFixedArguments), std::end(kFixedArguments));
  arguments.insert(arguments.end(), {"-x", options.isCxx ? "clcpp" : "cl", "-internal-isystem", kSystemFolder, "-I",
                                     kHeaderFolder, "-fbracket-depth", std::to_string(kMaxBracketDepth)});
  std::string enabled = "-cl-ext=-all";
  for (const auto& names : {languageExtensions(), languageFeatures()}) {
    for (const std::string_view name : names) {
      enabled.append(",+").append(name);
    }
  }
  arguments.push_back(enabled);
  // Clang hides the newer extensions from older versions of the language.
  defineExtensions(options.version, arguments);
  if (options.version == 200) {
    arguments.emplace_back("-D__opencl_c_subgroups");
  }
  if (options.isCxx) {
    arguments.emplace_back("-D__cpp_threadsafe_static_init=200806L");
    // Clang's header also hides some orders of channels from C++.
    arguments.insert(arguments.end(), {"-DCLK_sRGB=0x10BF", "-DCLK_sRGBx=0x10C0", "-DCLK_sRGBA=0x10C1",
                                       "-DCLK_sBGRA=0x10C2", "-DCLK_ABGR=0x10C3"});
  }
  llvm::append_range(arguments, options.clangArguments);
  // The source counts as lying in the working folder: a name in quotes is sought there before the options' folders,
  // and one in angle brackets after them.
  arguments.insert(arguments.end(), {"-iquote", kHeaderFolder, "-iquote", ".", "-I", "."});
  return arguments;
}

uintptr_t stackPosition() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

void reportFatal(clang::DiagnosticsEngine& diagnostics, clang::SourceLocation location, const std::string& reason) {
  diagnostics.Report(location, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Fatal, "%0")) << reason;
}

bool hasHugeToken(const clang::MacroArgs& arguments) {
  for (unsigned index = 0; index < arguments.getNumMacroArguments(); ++index) {
    for (const clang::Token* token = arguments.getUnexpArgument(index); token->isNot(clang::tok::eof); ++token) {
      if (!token->isAnnotation() && token->getLength() > kMaxTokenBytes) {
        return true;
      }
    }
  }
  return false;
}

/// Sees each token and each macro, and ends the compilation once the source passes one of limits.h.
class SourceWatcher : public clang::PPCallbacks {
 public:
  SourceWatcher(clang::Preprocessor& preprocessor, bool& readsClock)
      : preprocessor_(preprocessor), readsClock_(readsClock), stackStart_(stackPosition()) {}

  void see(const clang::Token& token) {
    if (preprocessor_.getTokenCount() != parsedTokens_) {
      parsedTokens_ = preprocessor_.getTokenCount();
      stepsAtLastToken_ = steps_;
      measureExpression(token.getKind());
      if (clang::DiagnosticsEngine& log = preprocessor_.getDiagnostics(); log.getNumWarnings() >= kMaxWarnings) {
        log.setIgnoreAllWarnings(true);
      }
    }
    // Clang has no way to be stopped, but unwinds cleanly from the end of a file.
    if (!step(token) && token.isNot(clang::tok::eod)) {
      const_cast<clang::Token&>(token).setKind(clang::tok::eof);
    }
  }

  void MacroExpands(const clang::Token& token, const clang::MacroDefinition& /*unused*/, clang::SourceRange /*unused*/,
                    const clang::MacroArgs* arguments) override {
    if (arguments && hasHugeToken(*arguments)) {
      refuse(token, "a macro is given a token of more than " + std::to_string(kMaxTokenBytes) + " bytes");
    }
    clang::IdentifierInfo& macro = *token.getIdentifierInfo();
    readsClock_ |= macro.isStr("__DATE__") || macro.isStr("__TIME__") || macro.isStr("__TIMESTAMP__");
    // Macros that expand to nothing give no token to stop at.
    if (!step(token)) {
      macro.setHasMacroDefinition(false);
    }
  }

 private:
  /// Whether the compilation may go on.
  bool step(const clang::Token& token) {
    if (isExceeded_) {
      return false;
    }
    ++steps_;
    if (steps_ > kMaxPreprocessorSteps || steps_ - stepsAtLastToken_ > kMaxStepsPerToken ||
        preprocessor_.getSourceManager().getNextLocalOffset() > kMaxExpandedBytes) {
      refuse(token, "macros expand beyond the preprocessor's limit");
    } else if (parsedTokens_ > kMaxTokens) {
      refuse(token, "the source expands to more than " + std::to_string(kMaxTokens) + " tokens");
    } else if (expressionTokens_ > kMaxExpressionTokens) {
      refuse(token, "this expression has more than " + std::to_string(kMaxExpressionTokens) + " tokens");
    } else if (expressionBranches_ > kMaxExpressionBranches) {
      refuse(token, "this expression has more than " + std::to_string(kMaxExpressionBranches) + " of ?:, && and ||");
    } else if (stackPosition() + kMaxParserStackBytes < stackStart_) {
      refuse(token, "the source is nested too deeply");
    }
    return !isExceeded_;
  }

  void measureExpression(clang::tok::TokenKind kind) {
    using namespace clang::tok;
    const bool isInList = !bracesAreLists_.empty() && bracesAreLists_.back();
    if (kind == l_brace) {
      // C++ needs no `=` before a list. A class's braces look the same, but hold no comma operator either.
      bracesAreLists_.push_back(
          llvm::is_contained({equal, r_square, identifier, greater, kw_return, l_paren, comma}, previous_) ||
          (isInList && previous_ == l_brace));
    } else if (kind == r_brace && !bracesAreLists_.empty()) {
      bracesAreLists_.pop_back();
    }
    const bool endsExpression = kind == semi || (kind == comma && isInList);
    expressionTokens_ = endsExpression ? 0 : expressionTokens_ + 1;
    expressionBranches_ =
        endsExpression ? 0 : expressionBranches_ + (kind == question || kind == ampamp || kind == pipepipe ? 1 : 0);
    previous_ = kind;
  }

  void refuse(const clang::Token& token, const std::string& reason) {
    reportFatal(preprocessor_.getDiagnostics(), token.getLocation(), reason);
    isExceeded_ = true;
  }

  clang::Preprocessor& preprocessor_;
  bool& readsClock_;
  uintptr_t stackStart_;
  size_t steps_ = 0;
  size_t stepsAtLastToken_ = 0;
  size_t parsedTokens_ = 0;
  size_t expressionTokens_ = 0;
  size_t expressionBranches_ = 0;
  std::vector<bool> bracesAreLists_;
  clang::tok::TokenKind previous_ = clang::tok::unknown;
  bool isExceeded_ = false;
};

/// Templates can multiply without reading a token. After a fatal error Clang instantiates no more.
class InstantiationCounter : public clang::ASTConsumer {
 public:
  void HandleTagDeclDefinition(clang::TagDecl* type) override {
    if (auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(type);
        record && record->getTemplateInstantiationPattern()) {
      count(*record);
    }
  }
  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl* function) override { count(*function); }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override { count(*variable); }

 private:
  void count(const clang::Decl& made) {
    if (++instantiations_ > kMaxInstantiations) {
      reportFatal(made.getASTContext().getDiagnostics(), made.getLocation(),
                  "templates are instantiated more than " + std::to_string(kMaxInstantiations) + " times");
    }
  }

  size_t instantiations_ = 0;
};

/// Clang warns of a pragma for an extension that needs none, and programs write them with `-Werror`.
class PragmaAcceptor : public clang::PPCallbacks {
 public:
  explicit PragmaAcceptor(clang::DiagnosticsEngine& diagnostics) : diagnostics_(diagnostics) {}

  void PragmaOpenCLExtension(clang::SourceLocation begin, const clang::IdentifierInfo* name, clang::SourceLocation end,
                             unsigned /*state*/) override {
    if (llvm::is_contained(languageExtensions(), std::string_view(name->getName()))) {
      diagnostics_.pushMappings(begin);
      diagnostics_.setSeverityForGroup(clang::diag::Flavor::WarningOrError, "ignored-pragmas",
                                       clang::diag::Severity::Ignored, begin);
      diagnostics_.popMappings(end);
    }
  }

 private:
  clang::DiagnosticsEngine& diagnostics_;
};

/// Unlike Clang's own action for this, it leaves the back end and LLVM's process-wide options alone.
class GenerateIr : public clang::ASTFrontendAction {
 public:
  GenerateIr(llvm::LLVMContext& context, BuildResult& result) : context_(context), result_(result) {}

  std::unique_ptr<llvm::Module> takeModule() { return generator_->ReleaseModule(); }

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef name) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    auto watcher = std::make_unique<SourceWatcher>(preprocessor, result_.readsClock);
    preprocessor.setTokenWatcher([seer = watcher.get()](const clang::Token& token) { seer->see(token); });
    preprocessor.setPreprocessToken(true);
    preprocessor.addPPCallbacks(std::move(watcher));
    preprocessor.addPPCallbacks(std::make_unique<PragmaAcceptor>(compiler.getDiagnostics()));

    std::unique_ptr<clang::CodeGenerator> generator = clang::CreateLLVMCodeGen(compiler, name, context_);
    generator_ = generator.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<InstantiationCounter>());
    consumers.push_back(makeIntelFunctionDeclarer());
    consumers.push_back(makeDeclarationMender(*generator));
    consumers.push_back(std::move(generator));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  llvm::LLVMContext& context_;
  BuildResult& result_;
  clang::CodeGenerator* generator_ = nullptr;
};

std::shared_ptr<clang::CompilerInvocation> makeInvocation(const CompileOptions& options) {
  const std::vector<std::string> arguments = makeArguments(options);
  const auto words = llvm::map_to_vector(arguments, [](const std::string& word) { return word.c_str(); });
  std::string complaints;
  llvm::raw_string_ostream stream(complaints);
  clang::DiagnosticOptions diagnosticOptions;
  clang::TextDiagnosticPrinter printer(stream, diagnosticOptions);
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), diagnosticOptions, &printer, false);
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, words, diagnostics)) {
    throw Error(Error::Cause::Options, complaints);
  }
  return invocation;
}

}  // namespace

std::unique_ptr<llvm::Module> runClang(std::string_view source, const CompileOptions& options,
                                       std::span<const Header> headers, llvm::LLVMContext& context,
                                       BuildResult& result) {
  if (source.size() > kMaxSourceBytes) {
    throw Error(Error::Cause::Program,
                "error: the source is larger than the limit of " + std::to_string(kMaxSourceBytes) + " bytes");
  }
  const auto text = llvm::MemoryBuffer::getMemBufferCopy(source, kSourceName);
  llvm::raw_string_ostream log(result.log);

  clang::CompilerInstance compiler(makeInvocation(options));
  // The debugging pragmas crash the compiler on purpose.
  compiler.getPreprocessorOpts().DisablePragmaDebugCrash = true;
  compiler.getCodeGenOpts().MainFileName = kSourceName;
  compiler.setVirtualFileSystem(makeSourceFiles(headers, result.consultedFiles));
  compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));

  // Near 8 MiB from the bottom of the stack Clang warns and moves to a new thread. Beyond that it trusts the stack.
  clang::noteBottomOfStack();
  [[maybe_unused]] void* volatile skipped = __builtin_alloca(clang::DesiredStackSize + 4096);

  // The instance's own `ExecuteAction` would print a summary.
  std::unique_ptr<llvm::Module> module;
  GenerateIr action(context, result);
  const clang::FrontendInputFile input(*text, compiler.getFrontendOpts().DashX);
  if (compiler.createTarget() && action.BeginSourceFile(compiler, input)) {
    llvm::consumeError(action.Execute());
    module = action.takeModule();
    action.EndSourceFile();
  }
  if (!module || compiler.getDiagnostics().hasErrorOccurred()) {
    throw Error(Error::Cause::Program, result.log);
  }
  return module;
}

}  // namespace weft::compiler
