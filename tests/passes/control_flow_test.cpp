// Seeded random control flow: each pass must keep what a function does, and the result must be valid for
// Vulkan.

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/builder.hpp"
#include "translator/ir/text.hpp"
#include "translator/ir/verifier.hpp"
#include "translator/passes/simplify/simplify.hpp"
#include "translator/passes/structure/structure.hpp"
#include "translator/writer/writer.hpp"

namespace scoria::test {
namespace {

using namespace ir;
using namespace translator;

struct Shape {
  unsigned blocks;
  unsigned backwardPercent;
  unsigned reach;  ///< How many blocks ahead or behind an edge may go.
};

void record(Builder& b, Value* value) {
  b.store(b.emit(Op::IntToPtr, Type::pointer(Space::Global), {b.constant(i64, 64)}), value, 4);
}

void buildRandomKernel(Module& module, unsigned seed, Shape shape) {
  std::mt19937 random(seed);
  const auto below = [&](size_t bound) { return static_cast<unsigned>(random() % bound); };
  Function* kernel = module.addFunction("main", voidType);
  kernel->isKernel = true;
  Builder entry(kernel->addBlock());
  std::vector<Value*> variables;
  for (unsigned i = 0; i < 4; ++i) {
    Value* input = entry.emit(Op::PushConstant, i32, {}, {0});
    entry.store(variables.emplace_back(entry.allocate(4, 4)), entry.binaryWith(Op::IAdd, input, i), 4);
  }
  std::vector<Block*> blocks(shape.blocks);
  for (Block*& block : blocks) block = kernel->addBlock();
  entry.branch(blocks[0]);
  for (unsigned i = 0; i < shape.blocks; ++i) {
    Builder b(blocks[i]);
    const auto read = [&] { return b.load(i32, variables[below(variables.size())], 4); };
    const auto target = [&] {
      const unsigned step = below(shape.reach);
      return blocks[below(100) < shape.backwardPercent ? i - std::min(i, step)
                                                       : std::min(i + 1 + step, shape.blocks - 1)];
    };
    Value* value = read();
    if (below(4) != 0) {
      value = b.binaryWith(Op::IMul, b.binaryWith(Op::IAdd, b.add(value, read()), i), 0x9e3779b1);
      record(b, value);
    }
    b.store(variables[below(variables.size())], value, 4);
    if (below(12) == 0)
      b.emit(Op::ControlBarrier, voidType, {},
             {literalOf(spv::Scope::Workgroup), literalOf(spv::Scope::Workgroup), 0});
    const unsigned kind = below(40);
    if (i + 1 == shape.blocks || kind == 0) {
      b.emit(Op::Return, voidType);
    } else if (kind < 12) {
      b.branch(target());
    } else if (kind < 35) {
      b.branchIf(b.compareWith(Op::IEqual, b.shiftRight(value, 31), 0), target(), target());
    } else {
      b.emit(Op::Switch, voidType, {b.shiftRight(value, 30), target(), target(), target(), target()},
             {0, 1, 3});
    }
  }
}

/// The first values that the kernel records, with a mark for each barrier. An undefined value reads as 1.
class Interpreter {
 public:
  static std::vector<uint32_t> trace(const Function& kernel, uint32_t input) {
    Interpreter it;
    it.input_ = input;
    const Block* from = nullptr;
    const Block* block = kernel.entry();
    for (size_t idle = 0;
         block != nullptr && it.trace_.size() < longest && idle < 20 * kernel.blocks().size(); ++idle) {
      std::map<const Value*, uint32_t> arriving;
      for (const Instruction* phi : block->phis()) arriving[phi] = it.of(phi->incomingFrom(from));
      for (const auto& [phi, value] : arriving) it.values_[phi] = value;
      const size_t recorded = it.trace_.size();
      for (const Instruction* at = block->firstAfterPhis(); !at->isTerminator(); at = at->next()) {
        const uint32_t result = it.execute(*at);
        it.values_[at] = result;
      }
      if (it.trace_.size() != recorded) idle = 0;
      from = std::exchange(block, it.successor(*block->terminator()));
    }
    it.trace_.resize(longest);
    return it.trace_;
  }

 private:
  static constexpr size_t longest = 100;

  uint32_t of(const Value* value) const {
    if (const auto* constant = value->as<Constant>()) return static_cast<uint32_t>(constant->bits());
    return value->isUndefined() ? 1 : values_.get(value);
  }

  uint32_t execute(const Instruction& it) {
    const auto in = [&](size_t index) { return of(it.operand(index)); };
    switch (it.op) {
      case Op::PushConstant: return input_;
      case Op::Alloca:
      case Op::IntToPtr: return 0;
      case Op::Load: return in(0);
      case Op::Store:
        return it.operand(0)->as(Op::Alloca) != nullptr ? values_[it.operand(0)] = in(1)
                                                        : trace_.emplace_back(in(1));
      case Op::ControlBarrier: return trace_.emplace_back(0xba);
      case Op::IAdd: return in(0) + in(1);
      case Op::IMul: return in(0) * in(1);
      case Op::ShiftRightLogical: return in(0) >> in(1);
      case Op::IEqual: return in(0) == in(1) ? 1 : 0;
      case Op::INotEqual: return in(0) != in(1) ? 1 : 0;
      case Op::LogicalNot: return in(0) ^ 1;
      case Op::LogicalAnd: return in(0) & in(1);
      case Op::LogicalOr: return in(0) | in(1);
      case Op::Select: return in(0) != 0 ? in(1) : in(2);
      default: ADD_FAILURE() << "cannot interpret " << info(it.op).name; return 0;
    }
  }

  const Block* successor(const Instruction& it) const {
    if (it.operands().empty()) return nullptr;
    size_t chosen = it.op == Op::Branch ? 0 : it.op == Op::BranchConditional ? 2 - of(it.operand(0)) : 1;
    for (size_t i = 0; i < it.literals.size(); ++i) {
      if (it.literals[i] == of(it.operand(0))) chosen = i + 2;
    }
    return it.operand(chosen)->as<Block>();
  }

  uint32_t input_ = 0;
  ValueMap<uint32_t> values_;
  std::vector<uint32_t> trace_;
};

std::vector<std::vector<uint32_t>> traces(const Module& module) {
  std::vector<std::vector<uint32_t>> all;
  for (uint32_t i = 0; i < 4; ++i) all.push_back(Interpreter::trace(*module.kernel(), i * 0x6a09e667));
  return all;
}

/// The validator's complaints, under the nesting limit that the structuriser promises.
std::string faultsOf(const Translation& translation) {
  std::string faults;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* text) { faults += text; });
  spvtools::ValidatorOptions options;
  options.SetUniversalLimit(spv_validator_limit_max_control_flow_nesting_depth, 256);
  const std::vector<uint32_t> words = writeShader(translation);
  tools.Validate(words.data(), words.size(), options);
  return faults;
}

void checkPasses(Translation& translation, bool simplifies) {
  translation.target = Target::desktop();
  const auto expected = traces(translation.module);
  std::vector<void (*)(Translation&)> steps{promotePrivateObjects, structureControlFlow};
  if (simplifies) steps.insert(steps.begin() + 1, simplify);
  for (const auto pass : steps) {
    const std::string before = toText(translation.module);
    pass(translation);
    ASSERT_NO_THROW(verify(translation.module)) << before;
    ASSERT_TRUE(traces(translation.module) == expected) << before << toText(translation.module);
  }
  ASSERT_EQ(faultsOf(translation), "") << toText(translation.module);
}

TEST(ControlFlow, RandomGraphsKeepTheirMeaning) {
  const std::pair<Shape, unsigned> families[] = {{{6, 25, 3}, 300},  {{12, 0, 6}, 100}, {{14, 20, 4}, 200},
                                                 {{24, 40, 24}, 40}, {{40, 10, 5}, 40}, {{300, 30, 4}, 2}};
  // With --gtest_shuffle, each repetition tries other graphs.
  unsigned seed = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * 1000U : 0;
  for (const auto& [shape, count] : families) {
    for (unsigned i = 0; i < count; ++i, ++seed) {
      Translation translation;
      buildRandomKernel(translation.module, seed, shape);
      ASSERT_NO_FATAL_FAILURE(checkPasses(translation, seed % 2 == 0)) << "seed " << seed;
    }
  }
}

/// Steps that may each leave for one common block, and that each also go back to the step before if `loops`.
void buildChain(Module& module, unsigned length, bool loops) {
  Function* kernel = module.addFunction("main", voidType);
  kernel->isKernel = true;
  Builder b(kernel->addBlock());
  Value* state = b.allocate(4, 4);
  b.store(state, b.emit(Op::PushConstant, i32, {}, {0}), 4);
  Builder end(kernel->addBlock());
  record(end, end.load(i32, state, 4));
  end.emit(Op::Return, voidType);
  Block* previous = end.block();
  for (unsigned i = 0; i < length; ++i) {
    Value* value = b.binaryWith(Op::IMul, b.binaryWith(Op::IAdd, b.load(i32, state, 4), i + 1), 0x9e3779b1);
    b.store(state, value, 4);
    if (loops) record(b, value);
    Block* next = kernel->addBlock();
    b.branchIf(b.compareWith(Op::IEqual, b.shiftRight(value, loops ? 30 : 24), 0), previous, next);
    if (loops && i > 0) previous = b.block();
    b = Builder(next);
  }
  b.branch(end.block());
}

TEST(ControlFlow, LongChainsStayShallow) {
  for (const bool loops : {false, true}) {
    Translation translation;
    buildChain(translation.module, loops ? 150 : 400, loops);
    ASSERT_NO_FATAL_FAILURE(checkPasses(translation, false)) << "loops: " << loops;
  }
}

}  // namespace
}  // namespace scoria::test
