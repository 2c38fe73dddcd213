#include "translator/passes/simplify/simplify.hpp"

#include <gtest/gtest.h>

#include <random>
#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/builder.hpp"
#include "translator/ir/cloner.hpp"
#include "translator/ir/text.hpp"
#include "translator/ir/verifier.hpp"

namespace scoria::test {
namespace {

using namespace ir;

/// Functions that each call the next `fanOut` times with a pointer; returns the instructions left after
/// inlining.
size_t sizeOfInlinedTree(unsigned depth, unsigned fanOut) {
  translator::Translation translation;
  Function* callee = nullptr;
  for (unsigned level = 0; level < depth; ++level) {
    Function* function = translation.module.addFunction("f" + std::to_string(level), voidType);
    Value* pointer = function->addArgument(Type::pointer(Space::Global));
    Builder b(function->addBlock());
    for (unsigned i = 0; i < fanOut; ++i) {
      b.store(pointer, b.constant(i32, level), 4);
      if (callee != nullptr) b.call(callee, {pointer});
    }
    b.emit(Op::Return, voidType);
    callee = function;
  }
  callee->isKernel = true;
  translator::inlineFunctions(translation);
  verify(translation.module);
  EXPECT_LT(translation.module.valueCount(), 100'000 + 500 * depth) << "the work done must be linear too";
  size_t size = 0;
  forEachInstruction(translation.module, [&](const Instruction&) { ++size; });
  return size;
}

TEST(Inlining, ADeepCallTreeStaysWithinTheStatedGrowth) {
  EXPECT_LT(sizeOfInlinedTree(60, 2), 20'000 + 33 * 60 * 65);
}

TEST(Inlining, AChainOfSingleCallsBecomesOneFunction) { EXPECT_EQ(sizeOfInlinedTree(3000, 1), 3001U); }

/// Integer expressions with defined results, rich in the constants and conversions that the rules look for.
class RandomIntegers {
 public:
  RandomIntegers(unsigned seed, Function& function) : random_(seed), b_(function.addBlock()) {}

  uint64_t corner() {
    const uint64_t power = uint64_t{1} << pick({0, 1, 2, 3, 7, 8, 15, 16, 30, 31, 31, 32, 32, 32, 33, 63});
    return pick({power, power, power - 1, power - 1, 0 - power, power + 1, 3 * power, uint64_t{random_()}});
  }

  void returnOne() { b_.emit(Op::Return, voidType, {make(b_.function().returnType, 5)}); }

 private:
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  Value* make(Type type, unsigned depth) {
    if (!made_.empty() && random_() % 4 == 0) {
      Value* earlier = made_[random_() % made_.size()];
      if (earlier->type() == type) return earlier;
    }
    return made_.emplace_back(type.isBool() ? condition(depth)
                              : depth == 0  ? leaf(type)
                                            : integer(type, depth - 1));
  }

  Value* leaf(Type type) {
    if (random_() % 2 == 0)
      return b_.zeroResize(b_.emit(Op::PushConstant, i64, {}, {8 * (random_() % 2)}), type.bits);
    const spv::BuiltIn input = pick({spv::BuiltIn::GlobalInvocationId, spv::BuiltIn::LocalInvocationId});
    return b_.zeroResize(b_.emit(Op::Input, i32, {}, {literalOf(input), 0}), type.bits);
  }

  Value* constantOr(Type type, unsigned depth) {
    return random_() % 2 == 0 ? b_.constant(type, corner()) : make(type, depth);
  }

  Value* condition(unsigned depth) {
    if (depth > 0 && random_() % 4 == 0) {
      const Op op = pick({Op::LogicalAnd, Op::LogicalOr, Op::LogicalEqual, Op::LogicalNotEqual});
      return b_.binary(op, b_.bitNot(make(boolean, depth - 1)), constantOr(boolean, depth - 1));
    }
    const Type type = pick({i32, i64});
    return b_.compare(static_cast<Op>(literalOf(Op::IEqual) + random_() % 10), make(type, depth),
                      constantOr(type, depth));
  }

  Value* integer(Type type, unsigned depth) {
    const Type other = pick({i8, i16, i32, i32, i32, i64, i64});
    const Op shift = pick({Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic});
    switch (random_() % 12) {
      case 0:
      case 1: return b_.zeroResize(make(other, depth), type.bits);
      case 2: return b_.signResize(make(other, depth), type.bits);
      case 3: return b_.select(make(boolean, depth), constantOr(type, depth), constantOr(type, depth));
      case 4:
        return b_.binary(shift, make(type, depth), b_.mask(make(type, 0), type.bits / pick({1, 2}) - 1));
      case 5:
      case 6:
        return b_.binaryWith(shift, make(type, depth), pick({1, 2, 2, 8, 30, 31, 32, 32, 33}) % type.bits);
      case 7: {
        Value* divisor = b_.binaryWith(Op::BitwiseOr, constantOr(type, depth), pick({1, 4}));
        return b_.binary(pick({Op::UDiv, Op::UMod, Op::SDiv, Op::SRem}), make(type, depth), divisor);
      }
      case 8:
        if (type == i64) return b_.joinBytes({make(i32, depth), make(i32, depth)}, i64);
        if (type == i32) return b_.extractBytes(make(i64, depth), pick({0, 2, 4}), i32);
        return b_.unary(pick({Op::Not, Op::SNegate}), make(type, depth));
      default:
        const Op op = pick(
            {Op::IAdd, Op::ISub, Op::IMul, Op::BitwiseAnd, Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor});
        return b_.binary(op, make(type, depth), constantOr(type, depth));
    }
  }

  std::mt19937 random_;
  Builder b_;
  std::vector<Value*> made_;
};

/// Evaluates a copy of the function, one instruction at a time.
const Value* resultOf(const Function& function, const std::array<uint64_t, 4>& inputs) {
  Function* copy = Cloner(function.module()).cloneFunction(function);
  rewrite(*copy, [&](Builder& b, Instruction& it) -> Value* {
    if (it.op == Op::PushConstant) return b.constant(i64, inputs[it.literals[0] / 8]);
    if (it.op != Op::Input) return translator::foldConstant(it);
    const bool isLocal = it.literal<spv::BuiltIn>(0) == spv::BuiltIn::LocalInvocationId;
    return b.constant(i32, isLocal ? inputs[2] & UINT16_MAX : inputs[3] & INT32_MAX);
  });
  const Value* result = copy->entry()->terminator()->operand(0);
  function.module().erase({copy});
  return result;
}

TEST(Simplify, RandomIntegerExpressionsKeepTheirValues) {
  // With --gtest_shuffle, each repetition tries other expressions.
  const unsigned first =
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * 10'000U : 0;
  for (unsigned seed = first; seed < first + 3000; ++seed) {
    translator::Translation translation;
    Function* function = translation.module.addFunction("f", seed % 2 == 0 ? i32 : i64);
    RandomIntegers random(seed, *function);
    random.returnOne();
    std::vector<std::pair<std::array<uint64_t, 4>, const Value*>> trials(6);
    for (auto& [inputs, expected] : trials) {
      for (uint64_t& input : inputs) input = random.corner();
      expected = resultOf(*function, inputs);
    }
    const std::string before = toText(*function);
    translator::simplify(translation);
    verify(*function);
    for (const auto& [inputs, expected] : trials) {
      ASSERT_EQ(resultOf(*function, inputs), expected) << "seed " << seed << "\n"
                                                       << before << toText(*function);
    }
  }
}

}  // namespace
}  // namespace scoria::test
