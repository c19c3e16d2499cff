#include "compiler/frontend/mend_declarations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclGroup.h>
#include <clang/AST/Expr.h>
#include <clang/AST/GlobalDecl.h>

#include "compiler/frontend/mend_statements.h"
#include "compiler/frontend/refuse_swizzles.h"
#include "compiler/frontend/share_samplers.h"

namespace weft::compiler {
namespace {

/// C99 gives a plain `inline` function no definition of its own. GPU compilers inline everything, so programs expect
/// one.
void defineInlineFunction(clang::FunctionDecl& function) {
  if (!function.doesThisDeclarationHaveABody() || !function.isInlined()) {
    return;
  }
  if (function.hasAttr<clang::DeviceKernelAttr>()) {
    for (clang::FunctionDecl* declaration : function.redecls()) {
      declaration->setInlineSpecified(false);
    }
  }
  // Clang would not emit the body, and Weft inlines regardless.
  function.dropAttr<clang::NoInlineAttr>();
}

/// Clang gives a sampler at program scope no storage, yet `sampler_t copy = shared;` loads it. This makes the copy
/// start from the original's literal instead.
void copySamplerLiteral(clang::VarDecl& copy) {
  if (!copy.getType()->isSamplerT() || !copy.hasInit()) {
    return;
  }
  auto* original = llvm::dyn_cast_or_null<clang::VarDecl>(copy.getInit()->getReferencedDeclOfCallee());
  if (original && original->hasGlobalStorage() && original->hasInit()) {
    copy.setInit(original->getInit());
  }
}

class DeclarationMender : public clang::ASTConsumer {
 public:
  explicit DeclarationMender(clang::CodeGenerator& generator) : generator_(generator) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      mend(declaration);
      refuseOverrunSwizzles(*declaration);
    }
    return true;
  }

  /// What C++ defines implicitly is shown to no consumer, and gets its code at the end.
  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (context.getLangOpts().CPlusPlus && !context.getDiagnostics().hasErrorOccurred()) {
      refuseOverrunSwizzles(*context.getTranslationUnitDecl());
    }
  }

 private:
  void mend(clang::Decl* declaration) {
    if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) {
      defineInlineFunction(*function);
    } else if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
      copySamplerLiteral(*variable);
      exportIfSampler(*variable);
    }
    if (auto* scope = llvm::dyn_cast<clang::DeclContext>(declaration)) {
      llvm::for_each(scope->decls(), [&](clang::Decl* inner) { mend(inner); });
    }
    // After a function's variables, each of which must notice a change of its own initializer.
    if (!declaration->getASTContext().getDiagnostics().hasErrorOccurred()) {
      mendStatements(*declaration);
    }
  }

  void exportIfSampler(const clang::VarDecl& variable) {
    if (!variable.getType()->isSamplerT() || !variable.hasInit() || !variable.isFileVarDecl() ||
        variable.isTemplated() || variable.getASTContext().getDiagnostics().hasErrorOccurred()) {
      return;
    }
    if (clang::Expr::EvalResult bits;
        variable.getInit()->IgnoreImpCasts()->EvaluateAsInt(bits, variable.getASTContext())) {
      exportSampler(*generator_.GetModule(), generator_.GetMangledName(&variable), bits.Val.getInt().getZExtValue(),
                    variable.isExternallyVisible());
    }
  }

  clang::CodeGenerator& generator_;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> makeDeclarationMender(clang::CodeGenerator& generator) {
  return std::make_unique<DeclarationMender>(generator);
}

}  // namespace weft::compiler
