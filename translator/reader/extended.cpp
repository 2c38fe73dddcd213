// The OpenCL.std instructions.

#include <spirv/unified1/OpenCL.std.h>

#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

/// A lane count or a rounding mode.
bool endsInLiteral(uint32_t number) {
  using namespace OpenCLLIB;
  return number == Vloadn || number == Vload_halfn || number == Vloada_halfn || number == Vstore_half_r ||
         number == Vstore_halfn_r || number == Vstorea_halfn_r;
}

constexpr size_t firstArgument = 4;

void readPrintf(Context& c, const Statement& s) {
  std::vector<ir::Value*> arguments{c.pointerAt(firstArgument)};
  for (size_t at = firstArgument + 1; at < s.size(); ++at) {
    arguments.push_back(c.valueAt(at));
    c.require(!arguments.back()->type().isBool(), "printf cannot take a boolean");
  }
  c.setResult(c.b.emit(ir::Op::Printf, ir::i32, arguments));
}

}  // namespace

void readExtended(Context& c, const Statement& s) {
  const Definition::Kind set = c.definition(s[2]).kind;
  if (set == Definition::Kind::IgnoredSet) return;
  c.require(set == Definition::Kind::OpenClSet && c.isInFunction(),
            "its instruction set cannot be used here");
  const uint32_t number = s[3];
  if (number == OpenCLLIB::Printf) return readPrintf(c, s);
  if (number == OpenCLLIB::Prefetch) return;

  const size_t end = endsInLiteral(number) ? s.size() - 1 : s.size();
  std::vector<ir::Value*> values;
  for (size_t at = firstArgument; at < end; ++at) values.push_back(c.valueAt(at));
  const bool isVoid = c.type(s[0]).op == spv::Op::OpTypeVoid;
  ir::Instruction* call =
      c.b.emit(ir::Op::OpenCL, isVoid ? ir::voidType : c.loweredResult(), values, {number});
  if (end < s.size()) call->literals.push_back(s.operands.back());
  if (call->type().isFloat()) withFloatFlags(c, call);
  if (!isVoid) c.setResult(call);
}

}  // namespace scoria::translator::reader
