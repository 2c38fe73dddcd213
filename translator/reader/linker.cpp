#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "translator/error.hpp"
#include "translator/ir/text.hpp"
#include "translator/reader/reader.hpp"

namespace scoria::translator {
namespace {

using ir::Linkage;

std::string signatureOf(const ir::Function& function) {
  std::string text = ir::toText(function.returnType) + " (";
  for (const ir::Argument* argument : function.arguments()) {
    text += (argument->index() == 0 ? "" : ", ") + ir::toText(argument->type());
  }
  return text + ")";
}

std::string signatureOf(const ir::Variable& variable) { return ir::toText(variable.type()); }

/// Redirects the uses of all that another symbol stands in for, and returns which stands in for which.
template <class Symbol>
std::unordered_map<Symbol*, Symbol*> resolve(ir::Module& module, const std::vector<Symbol*>& symbols,
                                             const std::string& kind) {
  std::unordered_map<std::string_view, Symbol*> definitions;
  for (Symbol* symbol : symbols) {
    if (symbol->linkage == Linkage::Exported && !definitions.emplace(symbol->name, symbol).second) {
      throw Error(kind + " '" + symbol->name + "' is defined more than once");
    }
  }
  for (Symbol* symbol : symbols) {
    if (symbol->linkage == Linkage::LinkOnce) definitions.emplace(symbol->name, symbol);
  }

  std::unordered_map<Symbol*, Symbol*> replacements;
  std::vector<Symbol*> replaced;
  for (Symbol* symbol : symbols) {
    if (symbol->linkage != Linkage::Imported && symbol->linkage != Linkage::LinkOnce) continue;
    const auto found = definitions.find(symbol->name);
    if (found == definitions.end() || found->second == symbol) continue;
    const std::string declared = signatureOf(*symbol);
    const std::string defined = signatureOf(*found->second);
    if (declared != defined) {
      throw Error(kind + " '" + symbol->name + "' is declared as " + declared + " but defined as " + defined);
    }
    symbol->replaceAllUsesWith(found->second);
    replacements.emplace(symbol, found->second);
    replaced.push_back(symbol);
  }
  module.erase(ir::List<Symbol*>(replaced));
  return replacements;
}

}  // namespace

void resolveImports(ir::Module& module) {
  resolve(module, module.functions(), "function");
  const auto replacements = resolve(module, module.variables(), "variable");
  if (replacements.empty()) return;
  for (ir::Variable* variable : module.variables()) {
    for (ir::Variable::Relocation& relocation : variable->relocations) {
      const auto found = replacements.find(relocation.target);
      if (found != replacements.end()) relocation.target = found->second;
    }
  }
}

}  // namespace scoria::translator
