#include "compiler/frontend/refuse_swizzles.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>

namespace weft::compiler {
namespace {

bool isSelectionOfThree(const clang::Expr& value) {
  const auto* type = value.getType()->getAs<clang::VectorType>();
  return value.isGLValue() && value.getObjectKind() == clang::OK_VectorComponent && type && type->getNumElements() == 3;
}

class SwizzleChecker : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit SwizzleChecker(clang::DiagnosticsEngine& diagnostics) : diagnostics_(diagnostics) {
    ShouldVisitImplicitCode = ShouldVisitTemplateInstantiations = true;
  }

  bool VisitExtVectorElementExpr(clang::ExtVectorElementExpr* half) override {
    if (!(half->getAccessor().isStr("hi") || half->getAccessor().isStr("odd")) ||
        !isSelectionOfThree(*half->getBase())) {
      return true;
    }
    diagnostics_.Report(half->getAccessorLoc(),
                        diagnostics_.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                                     "'.hi' and '.odd' of a selection of three components are not "
                                                     "supported; copy the three to a variable first"));
    return false;
  }

  /// No code is made for the operand of `sizeof`.
  bool TraverseUnaryExprOrTypeTraitExpr(clang::UnaryExprOrTypeTraitExpr* /*unused*/) override { return true; }

  /// A list has two forms, and to walk both would double the time with each level of braces.
  bool TraverseInitListExpr(clang::InitListExpr* list) override {
    return llvm::all_of(list->children(), [&](clang::Stmt* element) { return TraverseStmt(element); });
  }

 private:
  clang::DiagnosticsEngine& diagnostics_;
};

}  // namespace

void refuseOverrunSwizzles(clang::Decl& declaration) {
  SwizzleChecker(declaration.getASTContext().getDiagnostics()).TraverseDecl(&declaration);
}

}  // namespace weft::compiler
