#pragma once

#include <clang/Sema/ExternalSemaSource.h>
#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace clang {
class LangOptions;
}

namespace scoria::clc {

/// clang declares all the overloads of a built-in function anew each time that its name is used, which can
/// take most of a parse. In function bodies this takes over, and declares them once.
class BuiltinLookup : public clang::ExternalSemaSource {
 public:
  explicit BuiltinLookup(clang::LangOptions& language) : language_(language) {}

  /// For each token that the parser gets.
  void follow();

 private:
  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }
  bool LookupUnqualified(clang::LookupResult& result, clang::Scope*) override;

  clang::LangOptions& language_;
  clang::Sema* sema_ = nullptr;
  llvm::DenseMap<const clang::IdentifierInfo*, std::vector<clang::NamedDecl*>> overloads_;
};

}  // namespace scoria::clc
