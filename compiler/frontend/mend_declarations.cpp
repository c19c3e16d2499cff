#include "compiler/frontend/mend_declarations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclGroup.h>
#include <clang/AST/Expr.h>
#include <clang/AST/GlobalDecl.h>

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

/// Whether `statement` is like `v.xyz.hi`, on which Clang's code generator follows a null pointer.
bool overrunsSwizzle(const clang::Stmt& statement) {
  const auto* half = llvm::dyn_cast<clang::ExtVectorElementExpr>(&statement);
  if (!half || !(half->getAccessor().isStr("hi") || half->getAccessor().isStr("odd"))) {
    return false;
  }
  const clang::Expr& whole = *half->getBase();
  const auto* type = whole.getType()->getAs<clang::VectorType>();
  return whole.isGLValue() && whole.getObjectKind() == clang::OK_VectorComponent && type && type->getNumElements() == 3;
}

/// The statements and expressions that belong to `declaration`, and to no function around it.
llvm::SmallVector<const clang::Stmt*> codeOf(const clang::Decl& declaration) {
  llvm::SmallVector<const clang::Stmt*> code = {declaration.getBody()};
  if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration); variable && !variable->isLocalVarDecl()) {
    code.push_back(variable->getInit());
  } else if (const auto* member = llvm::dyn_cast<clang::FieldDecl>(&declaration)) {
    code.push_back(member->getInClassInitializer());
  } else if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&declaration)) {
    for (const clang::CXXCtorInitializer* initializer : constructor->inits()) {
      code.push_back(initializer->getInit());
    }
  }
  return code;
}

void refuseOverrunSwizzles(const clang::Decl& declaration) {
  clang::DiagnosticsEngine& diagnostics = declaration.getASTContext().getDiagnostics();
  llvm::SmallVector<const clang::Stmt*> unseen = codeOf(declaration);
  while (!unseen.empty()) {
    const clang::Stmt* statement = unseen.pop_back_val();
    if (statement == nullptr) {
      continue;
    }
    if (overrunsSwizzle(*statement)) {
      diagnostics.Report(statement->getEndLoc(),
                         diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                                     "'.hi' and '.odd' of a selection of three components are not "
                                                     "supported; copy the three to a variable first"));
    }
    llvm::append_range(unseen, statement->children());
  }
}

class DeclarationMender : public clang::ASTConsumer {
 public:
  explicit DeclarationMender(clang::CodeGenerator& generator) : generator_(generator) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::for_each(group, [&](clang::Decl* declaration) { mend(declaration); });
    return true;
  }

 private:
  void mend(clang::Decl* declaration) {
    refuseOverrunSwizzles(*declaration);
    if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) {
      defineInlineFunction(*function);
    } else if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
      copySamplerLiteral(*variable);
      exportIfSampler(*variable);
    }
    if (auto* scope = llvm::dyn_cast<clang::DeclContext>(declaration)) {
      llvm::for_each(scope->decls(), [&](clang::Decl* inner) { mend(inner); });
    }
  }

  void exportIfSampler(const clang::VarDecl& variable) {
    if (!variable.getType()->isSamplerT() || !variable.hasInit() || !variable.isExternallyVisible() ||
        variable.isTemplated() || variable.getASTContext().getDiagnostics().hasErrorOccurred()) {
      return;
    }
    if (clang::Expr::EvalResult bits;
        variable.getInit()->IgnoreImpCasts()->EvaluateAsInt(bits, variable.getASTContext())) {
      exportSampler(*generator_.GetModule(), generator_.GetMangledName(&variable), bits.Val.getInt().getZExtValue());
    }
  }

  clang::CodeGenerator& generator_;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> makeDeclarationMender(clang::CodeGenerator& generator) {
  return std::make_unique<DeclarationMender>(generator);
}

}  // namespace weft::compiler
