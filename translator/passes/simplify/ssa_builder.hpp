#pragma once

#include <cstdint>

#include "translator/ir/control_flow.hpp"
#include "translator/ir/ssa_variables.hpp"

namespace scoria::translator {

/// Puts variables into SSA form, one after another, with only the phis that a question needs. The control
/// flow must not change meanwhile, and only reachable blocks may be named.
class SsaBuilder : ir::SsaVariables<ir::Value> {
 public:
  explicit SsaBuilder(const ir::Function& function)
      : SsaBuilder(function.module(), ir::Dominators(function)) {}

  const ir::Dominators& dominators() const { return dominators_; }

  /// Forgets the last variable. The new one is undefined on entry to the function.
  void startVariable(ir::Type type);
  /// The same for one that is only asked about where `scope` dominates, and is `initial` at its end.
  void startVariable(const ir::Block* scope, ir::Value* initial);
  /// The variable's value at the end of `block`; the last word counts. All come before the first question.
  void define(const ir::Block* block, ir::Value* value);
  ir::Value* atStart(const ir::Block* block);
  ir::Value* atEnd(const ir::Block* block);

 private:
  SsaBuilder(ir::Module& module, ir::Dominators dominators);

  ir::Value* undefined() override { return module_.undefined(type_); }
  ir::Value* addPhi(uint32_t block) override;
  void addIncoming(ir::Value* phi, ir::Value* value, uint32_t from) override;

  ir::Module& module_;
  ir::Dominators dominators_;
  ir::Type type_;
};

/// The one value that a phi can have, or null.
ir::Value* soleIncoming(const ir::Instruction& phi);

/// Replaces the phis that can have only one value.
void removeTrivialPhis(ir::Function& function);

}  // namespace scoria::translator
