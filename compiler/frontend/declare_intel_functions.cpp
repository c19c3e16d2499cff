#include "compiler/frontend/declare_intel_functions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "compiler/builtins/block_access.h"

namespace weft::compiler {
namespace {

using clang::QualType;
using llvm::SmallVector;

/// The result, and then the parameters.
using Signature = SmallVector<QualType, 4>;

QualType vectorOf(const clang::ASTContext& types, QualType scalar, unsigned width) {
  return width == 1 ? scalar : types.getExtVectorType(scalar, width);
}

SmallVector<QualType> smallIntegers(const clang::ASTContext& types) {
  return {types.CharTy, types.UnsignedCharTy, types.ShortTy, types.UnsignedShortTy};
}

/// Each takes `sources` values and a position.
SmallVector<Signature> exchanges(const clang::ASTContext& types, unsigned sources) {
  SmallVector<QualType> scalars = smallIntegers(types);
  scalars.append({types.IntTy, types.UnsignedIntTy, types.LongTy, types.UnsignedLongTy, types.HalfTy, types.FloatTy,
                  types.DoubleTy});
  SmallVector<Signature> all;
  for (const QualType scalar : scalars) {
    for (const unsigned width : {1, 2, 3, 4, 8, 16}) {
      all.emplace_back(1 + sources, vectorOf(types, scalar, width)).push_back(types.UnsignedIntTy);
    }
  }
  return all;
}

SmallVector<Signature> blockAccesses(const clang::ASTContext& types, const BlockAccess& access) {
  const bool isWrite = access.kind == BlockAccess::Kind::Write;
  const QualType element = types.getIntTypeForBitwidth(access.bits, /*Signed=*/0);
  const QualType data = vectorOf(types, element, access.width);
  const QualType result = access.kind == BlockAccess::Kind::Read ? data : types.VoidTy;
  SmallVector<Signature> all;
  for (const clang::LangAS space : {clang::LangAS::opencl_global, clang::LangAS::opencl_local}) {
    all.push_back(
        {result, types.getPointerType(types.getAddrSpaceQualType(isWrite ? element : element.withConst(), space))});
  }
  for (const QualType image : {isWrite ? types.OCLImage2dWOTy : types.OCLImage2dROTy, types.OCLImage2dRWTy}) {
    all.push_back({result, image, vectorOf(types, types.IntTy, 2)});
  }
  for (Signature& signature : all) {
    signature.append(isWrite ? 1 : 0, data);
  }
  return all;
}

SmallVector<Signature> signaturesOf(const clang::ASTContext& types, llvm::StringRef name) {
  if (const std::optional<BlockAccess> access = BlockAccess::of(name)) {
    return blockAccesses(types, *access);
  }
  if (!name.consume_front("intel_sub_group_")) {
    return {};
  }
  if (llvm::is_contained({"broadcast", "shuffle", "shuffle_xor", "shuffle_up", "shuffle_down"}, name)) {
    return exchanges(types, name.ends_with("_up") || name.ends_with("_down") ? 2 : 1);
  }
  const auto [kind, operation] = name.rsplit('_');
  if (!llvm::is_contained({"reduce", "scan_inclusive", "scan_exclusive"}, kind) ||
      !llvm::is_contained({"add", "min", "max"}, operation)) {
    return {};
  }
  return llvm::map_to_vector(smallIntegers(types), [](QualType type) { return Signature{type, type}; });
}

clang::FunctionDecl* declare(clang::ASTContext& types, const clang::LookupResult& lookup, const Signature& signature) {
  const clang::SourceLocation place = lookup.getNameLoc();
  const llvm::ArrayRef<QualType> parameters = llvm::ArrayRef(signature).drop_front();
  const QualType type =
      types.getFunctionType(signature.front(), parameters, types.getTargetInfo().getDefaultCallingConv());
  auto* function = clang::FunctionDecl::Create(types, types.getTranslationUnitDecl(), place, place,
                                               lookup.getLookupName(), type, nullptr, clang::SC_Extern);
  function->setParams(llvm::map_to_vector(parameters, [&](QualType each) {
    return clang::ParmVarDecl::Create(types, function, {}, {}, nullptr, each, nullptr, clang::SC_None, nullptr);
  }));
  function->setImplicit();
  function->addAttr(clang::OverloadableAttr::CreateImplicit(types));
  function->addAttr(clang::ConvergentAttr::CreateImplicit(types));
  return function;
}

/// Is asked for each name that the program has not declared.
class Source : public clang::ExternalSemaSource {
 public:
  bool LookupUnqualified(clang::LookupResult& lookup, clang::Scope* /*scope*/) override {
    const clang::IdentifierInfo* name = lookup.getLookupName().getAsIdentifierInfo();
    if (!name || lookup.isForRedeclaration() || lookup.getLookupKind() != clang::Sema::LookupOrdinaryName) {
      return false;
    }
    clang::ASTContext& types = lookup.getSema().getASTContext();
    const auto [known, isNew] = overloads_.try_emplace(name);
    if (isNew) {
      known->second = llvm::map_to_vector(signaturesOf(types, name->getName()),
                                          [&](const Signature& each) { return declare(types, lookup, each); });
    }
    for (clang::FunctionDecl* function : known->second) {
      lookup.addDecl(function);
    }
    lookup.resolveKind();
    return !lookup.empty();
  }

 private:
  llvm::DenseMap<const clang::IdentifierInfo*, SmallVector<clang::FunctionDecl*>> overloads_;
};

class Declarer : public clang::SemaConsumer {
 public:
  void InitializeSema(clang::Sema& sema) override { sema.addExternalSource(llvm::makeIntrusiveRefCnt<Source>()); }
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> makeIntelFunctionDeclarer() { return std::make_unique<Declarer>(); }

}  // namespace weft::compiler
