#include "compiler/frontend/mend_statements.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Stmt.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

#include "compiler/builtins/fold_conversion.h"
#include "compiler/frontend/refuse_swizzles.h"

namespace weft::compiler {
namespace {

using llvm::dyn_cast;

constexpr uint32_t kHexadecimalDigits = 16;

class StatementMender {
 public:
  explicit StatementMender(clang::ASTContext& context) : context_(context) {}

  /// Returns whether `statement` has a `continue` for a loop around it.
  bool mend(clang::Stmt*& statement) {
    if (const auto* lambda = llvm::dyn_cast_or_null<clang::LambdaExpr>(statement);
        !statement || (lambda && lambda->isGenericLambda())) {
      return false;
    }
    if (auto* read = dyn_cast<clang::CastExpr>(statement); read && read->getCastKind() == clang::CK_LValueToRValue) {
      selectHalvesDirectly(*read->getSubExpr(), /*isRead=*/true);
    } else if (auto* selection = dyn_cast<clang::ExtVectorElementExpr>(statement)) {
      selectHalvesDirectly(*selection, /*isRead=*/false);
    }
    bool continues = llvm::isa<clang::ContinueStmt>(statement);
    for (clang::Stmt*& child : statement->children()) {
      continues |= mend(child);
    }
    if (auto* conversion = dyn_cast<clang::CastExpr>(statement)) {
      wrapConstant(*conversion);
      if (conversion->getCastKind() == clang::CK_NullToPointer && conversion->getType()->isQueueT()) {
        conversion->setCastKind(clang::CK_ZeroToOCLOpaqueType);
      }
    } else if (auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(statement)) {
      lookThroughSwizzles(*subscript);
    } else if (llvm::isa<clang::WhileStmt, clang::ForStmt, clang::DoStmt>(statement)) {
      statement = continues ? withIncrement(statement) : statement;
      return false;
    }
    return continues;
  }

  bool hasWrapped() const { return hasWrapped_; }

 private:
  clang::Stmt* withIncrement(clang::Stmt* loop) {
    clang::Expr* idle = clang::IntegerLiteral::Create(context_, llvm::APInt(32, 0), context_.IntTy, loop->getEndLoc());
    if (auto* plain = dyn_cast<clang::WhileStmt>(loop)) {
      return new (context_)
          clang::ForStmt(context_, nullptr, plain->getCond(), plain->getConditionVariable(), idle, plain->getBody(),
                         plain->getWhileLoc(), plain->getLParenLoc(), plain->getRParenLoc());
    }
    if (auto* counted = dyn_cast<clang::ForStmt>(loop); counted && !counted->getInc()) {
      counted->setInc(idle);
    }
    return loop;
  }

  /// v.xyz.hi => v.s24, where 4 is one past the end, as Clang itself has it for the half of a 3-vector.
  void selectHalvesDirectly(clang::Expr& value, bool isRead) {
    auto* half = dyn_cast<clang::ExtVectorElementExpr>(value.IgnoreParens());
    if (!half) {
      return;
    }
    selectHalvesDirectly(*half->getBase(), isRead);
    if (!isHalfOfSelectedThree(*half)) {
      return;
    }
    clang::Expr* whole = half->getBase();
    uint32_t first = half->getAccessor().isStr("hi") ? 2 : 1;
    for (clang::ExtVectorElementExpr* inner = nullptr;
         (inner = dyn_cast<clang::ExtVectorElementExpr>(whole->IgnoreParens())); whole = inner->getBase()) {
      llvm::SmallVector<uint32_t> components;
      inner->getEncodedElementAccess(components);
      first = components[first];
    }
    const clang::QualType type =
        whole->getType()->isPointerType() ? whole->getType()->getPointeeType() : whole->getType();
    // The second component is undefined, so a read may take any.
    const uint32_t second = isRead ? first : type->castAs<clang::VectorType>()->getNumElements();
    if (whole != half->getBase() && std::max(first, second) < kHexadecimalDigits) {
      half->setBase(whole);
      half->setAccessor(&context_.Idents.get(std::string{'s', llvm::hexdigit(first), llvm::hexdigit(second)}));
    }
  }

  void lookThroughSwizzles(clang::ArraySubscriptExpr& subscript) {
    auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(subscript.getLHS()->IgnoreParens());
    if (!swizzle || !swizzle->isGLValue() || subscript.isInstantiationDependent()) {
      return;
    }
    clang::Expr* vector = swizzle->getBase();
    if (swizzle->isArrow()) {
      vector = clang::UnaryOperator::Create(context_, vector, clang::UO_Deref, vector->getType()->getPointeeType(),
                                            clang::VK_LValue, clang::OK_Ordinary, swizzle->getExprLoc(), false, {});
    }
    llvm::SmallVector<uint32_t> components;
    swizzle->getEncodedElementAccess(components);
    subscript.setLHS(vector);
    subscript.setRHS(lookUp(components, subscript.getRHS()));
    lookThroughSwizzles(subscript);
  }

  /// `components[index]`, from a number that holds four bits for each.
  clang::Expr* lookUp(llvm::ArrayRef<uint32_t> components, clang::Expr* index) {
    const clang::QualType type = context_.UnsignedLongTy;
    const clang::SourceLocation place = index->getExprLoc();
    const auto number = [&](uint64_t value) {
      return clang::IntegerLiteral::Create(context_, llvm::APInt(64, value), type, place);
    };
    const auto apply = [&](clang::Expr* left, clang::BinaryOperatorKind operation, clang::Expr* right) {
      return clang::BinaryOperator::Create(context_, left, right, operation, type, clang::VK_PRValue,
                                           clang::OK_Ordinary, place, {});
    };
    uint64_t table = 0;
    for (const uint32_t component : llvm::reverse(components)) {
      table = table << 4 | component;
    }
    index =
        clang::ImplicitCastExpr::Create(context_, type, clang::CK_IntegralCast, index, nullptr, clang::VK_PRValue, {});
    return apply(apply(number(table), clang::BO_Shr, apply(index, clang::BO_Mul, number(4))), clang::BO_And,
                 number(15));
  }

  void wrapConstant(clang::CastExpr& conversion) {
    const clang::Expr* operand = conversion.getSubExpr();
    const clang::QualType type = conversion.getType();
    llvm::APFloat value(0.0);
    if (conversion.getCastKind() != clang::CK_FloatingToIntegral || conversion.isInstantiationDependent() ||
        !type->isIntegerType() || context_.getIntWidth(type) >= 32 || !operand->EvaluateAsFloat(value, context_)) {
      return;
    }
    const llvm::APSInt wrapped = foldConversion(value, context_.getIntWidth(type), type->isUnsignedIntegerType());
    if (const auto result = double(wrapped.getExtValue()); result != std::trunc(value.convertToDouble())) {
      conversion.setSubExpr(clang::FloatingLiteral::Create(context_, llvm::APFloat(float(result)), true,
                                                           context_.FloatTy, operand->getExprLoc()));
      hasWrapped_ = true;
    }
  }

  clang::ASTContext& context_;
  bool hasWrapped_ = false;
};

}  // namespace

void mendStatements(clang::Decl& declaration) {
  // Clang checks a template again for each instance, which comes here by itself.
  if (declaration.isTemplated()) {
    return;
  }
  StatementMender mender(declaration.getASTContext());
  if (auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
      function && function->doesThisDeclarationHaveABody()) {
    clang::Stmt* body = function->getBody();
    mender.mend(body);
  } else if (auto* variable = dyn_cast<clang::VarDecl>(&declaration); variable && variable->getInit()) {
    mender.mend(*variable->getInitAddress());
    // C++ has worked out the value already.
    if (clang::EvaluatedStmt* known = variable->getEvaluatedStmt(); known && mender.hasWrapped()) {
      known->WasEvaluated = false;
    }
  }
}

}  // namespace weft::compiler
