#include <spirv/unified1/GLSL.std.450.h>

#include "translator/ir/builder.hpp"
#include "translator/passes/legalize/legalize.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

Value* fuse(Builder& b, Instruction& sum) {
  for (const size_t side : {0, 1}) {
    Instruction* product = sum.operand(side)->as(Op::FMul);
    if (product == nullptr || !product->has(Flag::Contract) || product->uses().size() != 1) continue;
    Value* factor = product->operand(0);
    Value* addend = sum.operand(1 - side);
    if (sum.op == Op::FSub) {
      Value*& subtracted = side == 0 ? addend : factor;
      subtracted = b.unary(Op::FNegate, subtracted);
    }
    Instruction* fused = b.glsl(GLSLstd450Fma, {factor, product->operand(1), addend});
    fused->set(Flag::Relaxed, sum.has(Flag::Relaxed) && product->has(Flag::Relaxed));
    product->replaceWith(fused);
    return fused;
  }
  return nullptr;
}

}  // namespace

void fuseMultiplyAdds(Translation& translation) {
  rewrite(translation.module, [&](Builder& b, Instruction& sum) -> Value* {
    if ((sum.op != Op::FAdd && sum.op != Op::FSub) || !sum.has(Flag::Contract)) return nullptr;
    return translation.target.has(sum.type().bits == 64 ? Feature::FusedFma64 : Feature::FusedFma32)
               ? fuse(b, sum)
               : nullptr;
  });
}

}  // namespace scoria::translator
