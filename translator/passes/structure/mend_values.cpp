#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "translator/ir/builder.hpp"
#include "translator/passes/simplify/ssa_builder.hpp"
#include "translator/passes/structure/layout.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// Treats flags, phis and stranded values alike: as variables that the function's own blocks assign.
class Mender {
 public:
  Mender(const LoopNest& nest, const Layout& layout)
      : nest_(nest),
        layout_(layout),
        module_(nest.vertices[0].block->function()->module()),
        ssa_(*nest.vertices[0].block->function()),
        dominators_(ssa_.dominators()) {
    for (uint32_t vertex = 0; vertex < nest.vertices.size(); ++vertex)
      vertices_[nest.vertices[vertex].block] = vertex;
    for (const Block* block : dominators_.order()) {
      nearestOwn_.push_back(
          vertices_.contains(block) ? block : nearestOwn_[dominators_.indexOf(dominators_.parent(block))]);
    }
  }

  void run(const Regions& regions) {
    std::vector<Instruction*> own;
    for (const LoopNest::Vertex& vertex : nest_.vertices) {
      for (Instruction* instruction : *vertex.block) own.push_back(instruction);
    }
    for (const Layout::Guard& guard : layout_.guards) raiseFlag(regions[guard.node].routes, *guard.branch);
    for (Instruction* instruction : own) {
      if (instruction->op == Op::Phi) mendPhi(*instruction);
    }
    for (Instruction* instruction : own) mendUses(*instruction);
  }

 private:
  /// Starts a variable that `writers` assign and `readers` read. Its earlier contents cannot matter in a
  /// block above them all, or in the header of a writer's loop; resetting it there keeps loops from carrying
  /// it.
  void startVariable(Value* initial, const std::vector<Block*>& writers, const std::vector<Block*>& readers) {
    const Block* above = writers.front();
    for (const std::vector<Block*>* blocks : {&writers, &readers}) {
      for (const Block* block : *blocks) {
        while (!dominators_.dominates(above, block)) above = dominators_.parent(above);
      }
    }
    ssa_.startVariable(nearestOwn_[dominators_.indexOf(above)], initial);
    for (const Block* writer : writers) {
      for (uint32_t loop = nest_.vertices[vertices_.at(writer)].loop; loop != LoopNest::wholeFunction;
           loop = nest_.loops[loop].parent) {
        const uint32_t header = nest_.loops[loop].header;
        if (header != LoopNest::none) ssa_.define(nest_.vertices[header].block, initial);
      }
    }
  }

  /// Whether the block's former terminator goes to one of `targets`.
  Value* choosesAny(uint32_t vertex, const std::unordered_set<const Value*>& targets) const {
    if (targets.size() == nest_.vertices[vertex].out.size()) return module_.constant(boolean, 1);
    const Instruction& former = *layout_.formerTerminators[vertex];
    Builder b(nest_.vertices[vertex].block->terminator());
    Value* selector = former.operand(0);
    const bool includesFirst = targets.contains(former.operand(1));
    if (former.op == Op::BranchConditional) return includesFirst ? selector : b.bitNot(selector);
    Value* differs = nullptr;  // From the default.
    for (size_t i = 0; i < former.literals.size(); ++i) {
      if (targets.contains(former.operand(i + 2)) == includesFirst) continue;
      Value* matches = b.compareWith(Op::IEqual, selector, former.literals[i]);
      differs = differs != nullptr ? b.bitOr(differs, matches) : matches;
    }
    return includesFirst ? b.bitNot(differs) : differs;
  }

  /// The flag is up from the moment that a work-item takes one of the edges until it arrives.
  void raiseFlag(const std::vector<uint32_t>& edges, Instruction& guard) {
    std::map<uint32_t, std::unordered_set<const Value*>> targetsBySource;
    std::vector<Block*> writers;
    for (uint32_t edge : edges) {
      targetsBySource[nest_.edges[edge].from].insert(nest_.vertices[nest_.edges[edge].to].block);
      writers.push_back(nest_.vertices[nest_.edges[edge].from].block);
    }
    Value* down = module_.constant(boolean, 0);
    startVariable(down, writers, {guard.block()});
    for (uint32_t edge : edges) ssa_.define(nest_.vertices[nest_.edges[edge].to].block, down);
    for (const auto& [source, targets] : targetsBySource) {
      ssa_.define(nest_.vertices[source].block, choosesAny(source, targets));
    }
    guard.setOperand(0, ssa_.atEnd(guard.block()));
  }

  void mendPhi(Instruction& phi) {
    if (phi.block() != phiBlock_) {
      phiBlock_ = phi.block();
      phiPredecessors_ = phiBlock_->predecessors();
      std::erase_if(phiPredecessors_, [&](const Block* block) { return !dominators_.isReachable(block); });
    }
    std::vector<Block*> writers(phi.incomingCount());
    for (size_t i = 0; i < writers.size(); ++i) writers[i] = phi.incomingBlock(i);
    startVariable(module_.undefined(phi.type()), writers, phiPredecessors_);
    for (size_t i = 0; i < writers.size(); ++i) ssa_.define(writers[i], phi.incomingValue(i));
    phi.setOperands({});
    for (Block* predecessor : phiPredecessors_) phi.addIncoming(ssa_.atEnd(predecessor), predecessor);
  }

  void mendUses(Instruction& value) {
    std::vector<Use> stranded;
    std::vector<Block*> readers;
    for (const Use& use : value.uses()) {
      Block* reader = use.user->op == Op::Phi ? use.user->incomingBlock(use.operand / 2) : use.user->block();
      if (reader == value.block() || !dominators_.isReachable(reader) ||
          dominators_.dominates(value.block(), reader))
        continue;
      stranded.push_back(use);
      readers.push_back(reader);
    }
    if (stranded.empty()) return;
    startVariable(module_.undefined(value.type()), {value.block()}, readers);
    ssa_.define(value.block(), &value);
    for (size_t i = 0; i < stranded.size(); ++i)
      stranded[i].user->setOperand(stranded[i].operand, ssa_.atEnd(readers[i]));
  }

  const LoopNest& nest_;
  const Layout& layout_;
  Module& module_;
  SsaBuilder ssa_;
  const Dominators& dominators_;
  std::unordered_map<const Block*, uint32_t> vertices_;
  std::vector<const Block*>
      nearestOwn_;  ///< For each block, the nearest of the function's own that dominates it.
  const Block* phiBlock_ = nullptr;
  std::vector<Block*> phiPredecessors_;
};

}  // namespace

void mendValues(const LoopNest& nest, const Regions& regions, const Layout& layout) {
  Mender(nest, layout).run(regions);
}

}  // namespace scoria::translator
