#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/control_flow.hpp"
#include "translator/passes/interface/interface.hpp"
#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator {
namespace {

using namespace ir;
using spv::BuiltIn;

/// In instructions. Beside a longer body, the start of a group costs nothing to speak of.
constexpr size_t longestBriefKernel = 300;

bool readsFirstAxis(const Instruction& it) { return it.op == Op::Input && it.literals[1] == 0; }

bool isBrief(const Translation& translation) {
  if (translation.reflection.usesSubgroups || translation.hasLocalVariable()) return false;
  size_t size = 0;
  bool needsOwnGroup = false;
  forEachInstruction(translation.module, [&](const Instruction& it) {
    ++size;
    needsOwnGroup |= hasTrait(it.op, trait::Convergent) || hasTrait(it.op, trait::Atomic) ||
                     it.has(Flag::Coherent) || (readsFirstAxis(it) && !it.block()->function()->isKernel);
  });
  return !needsOwnGroup && size <= longestBriefKernel;
}

}  // namespace

void runGroupsInTurn(Translation& translation) {
  translation.reflection.isBrief = isBrief(translation);
  const uint32_t turns = translation.key.groupsInTurn;
  if (turns == 1 || !translation.reflection.isBrief) return;

  Function& kernel = *translation.module.kernel();
  std::vector<Instruction*> inputs;
  std::vector<Instruction*> returns;
  forEachInstruction(kernel, [&](Instruction& it) {
    if (readsFirstAxis(it)) inputs.push_back(&it);
    if (it.op == Op::Return) returns.push_back(&it);
  });

  Block* body = kernel.entry();
  Block* entry = body->splitOffHead(body->first());
  Builder(entry).branch(body);
  Builder b(body->first());
  Instruction* turn = b.phi(i32);
  Value* count = b.binaryWith(Op::IMul, readInput(b, BuiltIn::NumWorkgroups), turns);
  Value* group = b.add(b.binaryWith(Op::IMul, readInput(b, BuiltIn::WorkgroupId), turns), turn);
  Value* start = b.multiply(group, b.emit(Op::SpecConstant, i32, {}, {0}));
  Value* globalId = b.add(start, readInput(b, BuiltIn::LocalInvocationId));
  for (Instruction* input : inputs) {
    const auto builtIn = input->literal<BuiltIn>(0);
    if (builtIn == BuiltIn::NumWorkgroups) input->replaceWith(count);
    if (builtIn == BuiltIn::WorkgroupId) input->replaceWith(group);
    if (builtIn == BuiltIn::GlobalInvocationId) input->replaceWith(globalId);
  }

  Block* latch = kernel.addBlock();
  for (Instruction* it : returns) it->replaceWith(Builder(it).branch(latch));
  Block* exit = kernel.addBlock();
  Builder(exit).emit(Op::Return, voidType);
  b = Builder(latch);
  Value* next = b.binaryWith(Op::IAdd, turn, 1);
  b.branchIf(b.compareWith(Op::ULessThan, next, turns), body, exit);
  turn->addIncoming(b.zero(i32), entry);
  turn->addIncoming(next, latch);
  body->loopHint.kind = LoopHint::Kind::Unroll;
  removeUnreachableBlocks(kernel);
}

}  // namespace scoria::translator
