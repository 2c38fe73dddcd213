#pragma once

#include <cstdint>
#include <vector>

#include "translator/ir/control_flow.hpp"

namespace scoria::translator {

/// Puts variables into SSA form, one after another, with only the phis that a question needs. The control
/// flow must not change meanwhile, and only reachable blocks may be named.
class SsaBuilder {
 public:
  explicit SsaBuilder(const ir::Function& function);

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
  static constexpr uint32_t none = ~0U;

  struct Node {
    std::vector<uint32_t> predecessors;
    std::vector<uint32_t> frontier;
    uint32_t parent = none;
    uint32_t firstNumber = 0;  ///< In a pre-order of the dominator tree.
    uint32_t subtreeSize = 1;

    // For the present variable, if the block is one of its sites.
    bool isSite = false;
    bool isJoin = false;
    ir::Value* definition = nullptr;
    ir::Instruction* phi = nullptr;
    uint32_t siteAbove = none;
  };

  bool dominates(uint32_t above, uint32_t below) const;
  Node& site(uint32_t block);
  void placeJoins();
  ir::Value* phiOf(uint32_t block);
  ir::Value* reachingEnd(uint32_t block);
  ir::Value* complete(ir::Value* answer);

  ir::Module& module_;
  ir::Dominators dominators_;
  std::vector<Node> nodes_;
  ir::Type type_;
  uint32_t scope_ = 0;
  std::vector<uint32_t> sites_;  ///< Blocks that define the variable or may need a phi for it.
  bool areJoinsPlaced_ = false;
  std::vector<uint32_t> emptyPhis_;
};

/// The one value that a phi can have, or null.
ir::Value* soleIncoming(const ir::Instruction& phi);

/// Replaces the phis that can have only one value.
void removeTrivialPhis(ir::Function& function);

}  // namespace scoria::translator
