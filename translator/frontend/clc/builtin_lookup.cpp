#include "translator/frontend/clc/builtin_lookup.hpp"

#include <clang/Sema/Lookup.h>

namespace scoria::clc {

void BuiltinLookup::follow() {
  // Elsewhere, only clang knows whether a declaration is to meet the built-ins of its name.
  language_.DeclareOpenCLBuiltins = sema_->CurContext == nullptr || !sema_->CurContext->isFunctionOrMethod();
}

bool BuiltinLookup::LookupUnqualified(clang::LookupResult& result, clang::Scope*) {
  const clang::IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
  const bool isUse =
      result.getLookupKind() == clang::Sema::LookupOrdinaryName && !result.isForRedeclaration();
  const bool isPrototype = result.getLookupKind() == clang::Sema::LookupRedeclarationWithLinkage;
  if (language_.DeclareOpenCLBuiltins || name == nullptr || !(isUse || isPrototype)) return false;
  if (const auto known = overloads_.find(name); isUse && known != overloads_.end()) {
    for (clang::NamedDecl* overload : known->second) result.addDecl(overload);
    result.resolveKind();
    return true;
  }
  language_.DeclareOpenCLBuiltins = true;
  sema_->LookupBuiltin(result);
  language_.DeclareOpenCLBuiltins = false;
  if (isUse && !result.empty()) overloads_[name].assign(result.begin(), result.end());
  return !result.empty();
}

}  // namespace scoria::clc
