#include <map>

#include "translator/passes/memory/access.hpp"
#include "translator/passes/memory/memory.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// The buffer argument or variable that the pointer is an offset from, if that is plain to see.
const Value* originOf(const Value* pointer) {
  constexpr int mostSteps = 16;
  for (int step = 0; step < mostSteps && pointer->as(Op::PtrAdd) != nullptr; ++step)
    pointer = pointer->as(Op::PtrAdd)->operand(0);
  return pointer->as<Variable>() != nullptr || pointer->as(Op::Parameter) != nullptr ? pointer : nullptr;
}

using Accesses = std::vector<Instruction*>;

/// The block's accesses to buffers and local memory, in sets that share no bytes unless both only read.
std::vector<Accesses> independentAccesses(const Block& loop, const ShaderKey& key) {
  std::map<std::vector<uint64_t>, Accesses> byOrigin;
  std::vector<Accesses> sets;
  for (Instruction* it : loop) {
    if (it->op != Op::Load && it->op != Op::Store) {
      if (it->hasEffects() && !it->isTerminator()) return {};
    } else if (it->has(Flag::Volatile)) {
      return {};
    } else if (it->has(Flag::ReadOnly)) {
      sets.push_back({it});
    } else if (accessedSpace(*it) != Space::Private) {
      const Value* origin = originOf(it->operand(0));
      if (origin == nullptr) return {};
      std::vector<uint64_t> name{origin->id()};
      if (const Instruction* parameter = origin->as(Op::Parameter)) name = parameter->literals;
      if (key.overlappingBuffers && accessedSpace(*it) != Space::Local) name.clear();
      byOrigin[name].push_back(it);
    }
  }
  for (auto& entry : byOrigin) sets.push_back(std::move(entry.second));
  return sets;
}

/// Whether all of them, in every round, access the same bytes in the same way.
bool staysInPlace(const Accesses& accesses) {
  const Instruction& first = *accesses.front();
  const auto* address = first.operand(0)->as<Instruction>();
  return (address == nullptr || address->block() != first.block()) &&
         std::ranges::all_of(accesses, [&](const Instruction* access) {
           return access->operand(0) == first.operand(0) && accessedType(*access) == accessedType(first);
         });
}

Block* splitEdge(Block* from, Block* to) {
  Block* between = from->function()->addBlock();
  from->redirect(to, between);
  to->renamePredecessor(from, between);
  Builder(between).branch(to);
  return between;
}

void keepInRegister(const Accesses& accesses, Block* before, Block* after) {
  Instruction* first = accesses.front();
  Block* loop = first->block();
  Instruction* carried = nullptr;
  Value* current = nullptr;
  if (first->op == Op::Load) {
    current = carried = Builder(loop).phi(first->type());
    first->replaceAllUsesWith(carried);
    first->moveTo(before, before->terminator());
    carried->addIncoming(first, before);
  }
  Instruction* lastStore = nullptr;
  for (Instruction* access : std::span(accesses).subspan(carried != nullptr ? 1 : 0)) {
    if (access->op == Op::Load) {
      access->replaceWith(current);
      continue;
    }
    if (lastStore != nullptr) lastStore->erase();
    lastStore = access;
    current = access->operand(1);
  }
  if (carried != nullptr) carried->addIncoming(current, loop);
  if (carried != nullptr && current == carried) carried->replaceWith(first);
  if (lastStore != nullptr) lastStore->moveTo(after, after->terminator());
}

void hoistFrom(Block* loop, const ShaderKey& key) {
  const Instruction* branch = loop->terminator();
  if (branch->op != Op::BranchConditional || (branch->operand(1) == loop) == (branch->operand(2) == loop))
    return;
  const std::vector<Block*> predecessors = loop->predecessors();
  if (predecessors.size() != 2) return;
  std::vector<Accesses> sets = independentAccesses(*loop, key);
  std::erase_if(sets, [](const Accesses& accesses) { return !staysInPlace(accesses); });
  if (sets.empty()) return;
  Block* before = splitEdge(predecessors[predecessors[0] == loop ? 1 : 0], loop);
  Block* after = splitEdge(loop, branch->operand(branch->operand(1) == loop ? 2 : 1)->as<Block>());
  for (const Accesses& accesses : sets) keepInRegister(accesses, before, after);
}

}  // namespace

void hoistLoopAccesses(Translation& translation) {
  for (const Function* function : translation.module.functions()) {
    for (Block* block : std::vector(function->blocks())) hoistFrom(block, translation.key);
  }
}

}  // namespace scoria::translator
