#include <algorithm>

#include "translator/ir/builder.hpp"
#include "translator/passes/legalize/legalize.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// Whether an operand adds +0 to some lane and -0 to none, so that no lane of the sum is -0.
bool addsPositiveZero(const Instruction& sum, size_t side) {
  const auto* term = sum.operand(side)->as<Constant>();
  if (term == nullptr) return false;
  const uint64_t sign = uint64_t{1} << (sum.type().bits - 1);
  const uint64_t positiveZero = sum.op == Op::FSub && side == 1 ? sign : 0;
  const auto& lanes = term->lanes();
  return std::ranges::count(lanes, positiveZero) != 0 && std::ranges::count(lanes, positiveZero ^ sign) == 0;
}

}  // namespace

void keepAddedZeros(Translation& translation) {
  rewrite(translation.module, [](Builder& b, Instruction& sum) -> Value* {
    if ((sum.op != Op::FAdd && sum.op != Op::FSub) || sum.has(Flag::Relaxed)) return nullptr;
    if (!addsPositiveZero(sum, 0) && !addsPositiveZero(sum, 1)) return nullptr;
    Value* result = b.binary(sum.op, sum.operand(0), sum.operand(1));
    return b.select(b.compareWith(Op::FOrdEqual, result, 0), b.zero(sum.type()), result);
  });
}

}  // namespace scoria::translator
