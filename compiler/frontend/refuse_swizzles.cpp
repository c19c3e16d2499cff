#include "compiler/frontend/refuse_swizzles.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>

namespace weft::compiler {
namespace {

class SwizzleChecker : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit SwizzleChecker(clang::DiagnosticsEngine& diagnostics) : diagnostics_(diagnostics) {
    ShouldVisitImplicitCode = ShouldVisitTemplateInstantiations = true;
  }

  bool VisitExtVectorElementExpr(clang::ExtVectorElementExpr* half) override {
    if (!isHalfOfSelectedThree(*half)) {
      return true;
    }
    diagnostics_.Report(half->getAccessorLoc(),
                        diagnostics_.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                                     "'.hi' and '.odd' of a selection of three components are not "
                                                     "supported here; copy the three to a variable first"));
    return false;
  }

  /// No code is made for a template itself, whose instances come here once they have been mended.
  bool TraverseDecl(clang::Decl* declaration) override {
    return (llvm::isa_and_present<clang::FunctionDecl>(declaration) && declaration->isTemplated()) ||
           clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  /// Nor for the operand of `sizeof`.
  bool TraverseUnaryExprOrTypeTraitExpr(clang::UnaryExprOrTypeTraitExpr* /*unused*/) override { return true; }

  /// A list has two forms, and to walk both would double the time with each level of braces.
  bool TraverseInitListExpr(clang::InitListExpr* list) override {
    return llvm::all_of(list->children(), [&](clang::Stmt* element) { return TraverseStmt(element); });
  }

 private:
  clang::DiagnosticsEngine& diagnostics_;
};

}  // namespace

bool isHalfOfSelectedThree(const clang::ExtVectorElementExpr& selection) {
  const clang::Expr& base = *selection.getBase();
  const auto* type = base.getType()->getAs<clang::VectorType>();
  return (selection.getAccessor().isStr("hi") || selection.getAccessor().isStr("odd")) && base.isGLValue() &&
         base.getObjectKind() == clang::OK_VectorComponent && type && type->getNumElements() == 3;
}

void refuseOverrunSwizzles(clang::Decl& declaration) {
  SwizzleChecker(declaration.getASTContext().getDiagnostics()).TraverseDecl(&declaration);
}

}  // namespace weft::compiler
