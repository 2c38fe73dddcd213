#include <algorithm>
#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/cloner.hpp"
#include "translator/passes/interface/interface.hpp"
#include "translator/passes/interface/mergeable_rows.hpp"
#include "translator/passes/interface/parameter.hpp"
#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;
using spv::BuiltIn;

/// About how often a loop of one block goes round, if constants decide that; otherwise zero.
uint64_t roundsOf(const Block& loop) {
  const Instruction* branch = loop.terminator();
  if (branch->op != Op::BranchConditional || (branch->operand(1) != &loop && branch->operand(2) != &loop))
    return 0;
  const auto* test = branch->operand(0)->as<Instruction>();
  if (test == nullptr || !isIntegerCompare(test->op)) return 0;
  const std::optional<WithConstant> advanced = matchWithConstant(test->operand(0), Op::IAdd);
  const Instruction* counter = (advanced ? advanced->operand : test->operand(0))->as(Op::Phi);
  if (counter == nullptr || counter->block() != &loop || counter->incomingCount() != 2) return 0;
  const std::optional<WithConstant> step = matchWithConstant(counter->incomingFrom(&loop), Op::IAdd);
  const auto first = uniformBits(counter->incomingValue(counter->incomingBlock(0) == &loop ? 1 : 0));
  const auto last = uniformBits(test->operand(1));
  return step && step->bits != 0 && first && last ? (*last - *first) / step->bits : 0;
}

/// A driver that would have unrolled a loop over a tile finds it too long once it serves several rows.
void askToUnroll(Function& kernel, const RowDependence& rows, unsigned count) {
  constexpr uint64_t mostUnrolledInstructions = 5000;
  for (Block* block : kernel.blocks()) {
    if (block->loopHint.kind != LoopHint::Kind::None || rows.isInDetour(block)) continue;
    uint64_t size = 0;
    for (const Instruction* it : *block) size += rows.varies(it) ? count : 1;
    const uint64_t rounds = roundsOf(*block);
    if (rounds != 0 && rounds <= mostUnrolledInstructions / size)
      block->loopHint.kind = LoopHint::Kind::Unroll;
  }
}

/// A detour in blocks of its own. The first has no phis, and the last goes to a block that has none.
struct Span {
  Block* first;
  Block* last;
  std::vector<Block*> blocks;
};

/// Gives the detour one last block, through which its values go to the exit's phis.
Span isolate(const Detour& detour) {
  Function& function = *detour.head->function();
  Span span{detour.head, function.addBlock(), detour.blocks};
  span.blocks.push_back(detour.head);
  Block* after = function.addBlock();
  Builder(span.last).branch(after);
  if (detour.exit == nullptr) {
    Builder(after).emit(Op::Return, voidType);
    for (const Block* block : span.blocks) {
      Instruction* end = block->terminator();
      if (end->op == Op::Return) end->replaceWith(Builder(end).branch(span.last));
    }
  } else {
    Builder(after).branch(detour.exit);
    for (Instruction* phi : detour.exit->phis()) {
      Instruction* gathered = Builder(span.last).phi(phi->type());
      for (Block* block : span.blocks) {
        Value* value = phi->incomingFrom(block);
        if (value == nullptr) continue;
        gathered->addIncoming(value, block);
        phi->removeIncoming(block);
      }
      phi->addIncoming(gathered, after);
    }
    for (Block* block : span.blocks) block->redirect(detour.exit, span.last);
  }
  span.blocks.push_back(span.last);
  return span;
}

/// Leaves each head with its terminator alone, and a branch of its own before it.
std::vector<Span> isolateAll(std::vector<Detour> detours) {
  for (const Detour& detour : detours) {
    Block* front = detour.head->splitOffHead(detour.head->terminator());
    Builder(front).branch(detour.head);
    for (Detour& other : detours) other.exit = other.exit == detour.head ? front : other.exit;
  }
  std::vector<Span> spans;
  for (const Detour& detour : detours) spans.push_back(isolate(detour));
  return spans;
}

class Merger {
 public:
  Merger(Translation& translation, unsigned count)
      : kernel_(*translation.module.kernel()),
        required_(translation.kernel.requiredGroupSize),
        count_(count) {}

  /// Copies the kernel for each further row, and then zips the copies into the original.
  void run(const RowDependence& rows) {
    const std::vector<Span> spans = isolateAll(rows.detours());
    const std::vector<Block*> blocks = kernel_.blocks();
    while (copies_.size() < count_) copies_.emplace_back(kernel_.module());
    for (Cloner& copy : std::span(copies_).subspan(1)) copy.cloneBlocks(blocks, kernel_);
    std::vector<Instruction*> launchValues;
    for (const Block* block : blocks) {
      for (Instruction* it : *block) {
        if (isRowId(*it) || isGroupHeight(*it)) launchValues.push_back(it);
      }
    }
    ValueMap<bool> isInSpan;
    for (const Span& span : spans) {
      for (const Block* block : span.blocks) isInSpan[block] = true;
    }
    for (Block* block : blocks) {
      if (!isInSpan.get(block)) zip(*block, rows);
    }
    for (const Span& span : spans) chain(span);
    for (const Instruction* it : launchValues) {
      for (unsigned row = 0; row < count_; ++row) restate(*copyOf(it, row), row);
    }
    removeUnreachableBlocks(kernel_);
  }

 private:
  static bool isGroupHeight(const Instruction& it) {
    return it.op == Op::SpecConstant && it.literals[0] == 1;
  }

  template <class T>
  T* copyOf(const T* original, unsigned row) {
    return copies_[row].copyOf(original)->template as<T>();
  }

  /// What varies is done for one row after another, and the rest once for all.
  void zip(Block& block, const RowDependence& rows) {
    for (Instruction* it : block) {
      for (unsigned row = count_; row-- > 1;) {
        if (rows.varies(it) && !it->isTerminator()) {
          copyOf(it, row)->moveTo(&block, it->next());
        } else {
          copyOf(it, row)->replaceWith(it);
        }
      }
    }
    for (unsigned row = 1; row < count_; ++row) copyOf(&block, row)->replaceAllUsesWith(&block);
  }

  void chain(const Span& span) {
    for (unsigned row = 1; row < count_; ++row)
      copyOf(span.last, row - 1)->terminator()->setOperand(0, copyOf(span.first, row));
  }

  /// Replaces one of Vulkan's values by what the row sees. Rows that are merged lie a Vulkan group's height
  /// apart, so neighbouring lanes make the same accesses as without merging.
  void restate(Instruction& value, unsigned row) {
    if (value.block() == nullptr) return;
    Builder b(&value);
    Value* height = required_ ? static_cast<Value*>(b.constant(i32, required_->at(1) / count_))
                              : b.emit(Op::SpecConstant, i32, {}, {1});
    const auto times = [&](Value* x, unsigned factor) { return b.binaryWith(Op::IMul, x, factor); };
    if (isGroupHeight(value)) return value.replaceWith(times(height, count_));
    Value* skipped = times(height, row);
    if (value.literal<BuiltIn>(0) == BuiltIn::LocalInvocationIndex) {
      skipped = b.multiply(skipped, b.emit(Op::SpecConstant, i32, {}, {0}));
      return value.replaceWith(b.add(readInput(b, BuiltIn::LocalInvocationIndex), skipped));
    }
    Value* id = readInput(b, BuiltIn::LocalInvocationId, 1);
    if (value.literal<BuiltIn>(0) == BuiltIn::GlobalInvocationId) {
      Value* groupHeight = times(height, count_);
      id = b.add(id, b.multiply(readInput(b, BuiltIn::WorkgroupId, 1), groupHeight));
    }
    value.replaceWith(b.add(id, skipped));
  }

  Function& kernel_;
  const std::optional<std::array<uint32_t, 3>> required_;
  const unsigned count_;
  std::vector<Cloner> copies_;  ///< By row; the first maps nothing.
};

}  // namespace

void mergeRows(Translation& translation) {
  if (!isPlainAndTiled(translation)) return;
  Function& kernel = *translation.module.kernel();
  removeUnreachableBlocks(kernel);
  const Dominators dominators(kernel);
  const RowDependence rows(dominators);
  translation.reflection.mergeableRows = mergeableRows(dominators, rows);
  const unsigned count = std::min(translation.key.mergedRows, translation.reflection.mergeableRows);
  if (count == 1) return;
  if (!translation.target.has(Feature::CpuLanes)) askToUnroll(kernel, rows, count);
  Merger(translation, count).run(rows);
}

}  // namespace scoria::translator
