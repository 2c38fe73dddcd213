#include <algorithm>
#include <unordered_map>

#include "translator/ir/builder.hpp"
#include "translator/ir/cloner.hpp"
#include "translator/ir/control_flow.hpp"
#include "translator/passes/simplify/simplifier.hpp"
#include "translator/passes/simplify/simplify.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

// In instructions.
constexpr uint64_t smallBody = 60;
constexpr uint64_t freeGrowth = 20'000;
constexpr uint64_t growthFactor = 32;

/// In the order of their blocks.
std::vector<Instruction*> callsIn(List<Block*> blocks) {
  std::vector<Instruction*> calls;
  for (const Block* block : blocks) {
    for (Instruction* instruction : *block) {
      if (instruction->op == Op::Call && !instruction->callee()->blocks().empty())
        calls.push_back(instruction);
    }
  }
  return calls;
}

/// Replaces the call with a copy of the callee's body, and returns the copy's blocks.
std::vector<Block*> inlineCall(Instruction& call) {
  Function& callee = *call.callee();
  Block* rest = call.block();
  Function& caller = *rest->function();
  Cloner cloner(caller.module());
  for (const ir::Argument* argument : callee.arguments())
    cloner.map(argument, call.operand(1 + argument->index()));
  std::vector<Block*> body = cloner.cloneBlocks(callee.blocks(), caller);
  Builder(rest->splitOffHead(&call)).branch(body.front());
  for (Instruction* instruction : *body.front()) {
    if (instruction->op == Op::Alloca) instruction->moveTo(caller.entry(), caller.entry()->first());
  }

  Instruction* result = call.type().isVoid() ? nullptr : Builder(rest).phi(call.type());
  for (Block* block : body) {
    Instruction* last = block->terminator();
    if (last->op != Op::Return) continue;
    if (result != nullptr) result->addIncoming(last->operand(0), block);
    last->erase();
    Builder(block).branch(rest);
  }
  call.replaceWith(result);
  if (callee.uses().empty()) callee.keepBlocks({});
  return body;
}

class Inliner {
 public:
  explicit Inliner(Translation& translation) : translation_(translation) {}

  /// Callees first, so that a body is judged by its size once it is simplified.
  void inlineSmallBodies() {
    Simplifier simplifier(translation_.kernel);
    for (Function* function : calleesFirst(translation_.module.kernel())) {
      for (Instruction* call : callsIn(function->blocks())) {
        const Function* callee = call->callee();
        if (sizes_[callee].own <= smallBody && callee->inlining != Function::Inlining::Never)
          inlineCall(*call);
      }
      tidy(*function, simplifier);
      measure(*function);
    }
    removeUnusedGlobals(translation_.module);
  }

  /// Callers first, so that each body in a chain of single calls is copied once.
  void inlineLargeBodies() {
    Simplifier simplifier(translation_.kernel);
    const std::vector<Function*> order = calleesFirst(translation_.module.kernel());
    for (auto function = order.rbegin(); function != order.rend(); ++function) {
      std::vector<Instruction*> work = callsIn((*function)->blocks());
      std::reverse(work.begin(), work.end());
      bool changed = false;
      while (!work.empty()) {
        Instruction* call = work.back();
        work.pop_back();
        if (!takes(*call)) continue;
        const std::vector<Instruction*> exposed = callsIn(inlineCall(*call));
        work.insert(work.end(), exposed.rbegin(), exposed.rend());
        changed = true;
      }
      if (changed) tidy(**function, simplifier);
    }
    removeUnusedGlobals(translation_.module);
  }

 private:
  struct Size {
    uint64_t own = 0;
    uint64_t expanded = 0;  ///< With all that it would draw in.
  };

  /// A body that sees its caller's pointers can have their objects promoted and their spaces resolved.
  static bool needsInlining(const Function& callee) {
    const auto isPointer = [](const ir::Argument* argument) { return argument->type().isPointer(); };
    return callee.inlining == Function::Inlining::Always || callee.returnType.isPointer() ||
           std::ranges::any_of(callee.arguments(), isPointer);
  }

  /// Pointers to buffers have no objects to promote.
  static bool gainsLittle(const Function& callee) {
    const auto isPlain = [](Type type) {
      return !type.isPointer() || type.space == Space::Global || type.space == Space::Constant;
    };
    return callee.inlining != Function::Inlining::Always && isPlain(callee.returnType) &&
           std::ranges::all_of(callee.arguments(), isPlain, &Value::type);
  }

  /// Folding makes offsets constant, which lets more objects be promoted.
  static void tidy(Function& function, Simplifier& simplifier) {
    constexpr unsigned mostRounds = 4;
    promoteIn(function);
    simplifier.run(function);
    for (unsigned round = 0; round < mostRounds && promoteIn(function); ++round) simplifier.run(function);
  }

  void measure(const Function& function) {
    Size size;
    forEachInstruction(function, [&](const Instruction& it) {
      const bool drawsIn = it.op == Op::Call && needsInlining(*it.callee());
      ++size.own;
      size.expanded =
          std::min<uint64_t>(size.expanded + (drawsIn ? sizes_[it.callee()].expanded : 1), UINT32_MAX);
    });
    sizes_[&function] = size;
    allowance_ += growthFactor * size.own;
  }

  bool takes(const Instruction& call) {
    const Function& callee = *call.callee();
    if (callee.uses().size() == 1)
      return callee.inlining != Function::Inlining::Never || needsInlining(callee);
    const Size size = sizes_[&callee];
    uint64_t& allowance = gainsLittle(callee) ? smallAllowance_ : allowance_;
    if (!needsInlining(callee) || size.expanded > allowance) return false;
    allowance -= std::min(allowance, size.own);
    return true;
  }

  Translation& translation_;
  std::unordered_map<const Function*, Size> sizes_;
  uint64_t allowance_ = freeGrowth;
  uint64_t smallAllowance_ = freeGrowth;  ///< For bodies that gain little; it does not grow with the module.
};

}  // namespace

void inlineFunctions(Translation& translation) {
  Inliner inliner(translation);
  inliner.inlineSmallBodies();
  inliner.inlineLargeBodies();
}

}  // namespace scoria::translator
