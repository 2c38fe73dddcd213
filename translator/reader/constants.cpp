#include <utility>

#include "translator/ir/float_bits.hpp"
#include "translator/ir/verifier.hpp"
#include "translator/passes/simplify/simplify.hpp"
#include "translator/reader/objects.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator {
namespace reader {
namespace {

using enum spv::Op;

bool isSpecializable(spv::Op op) {
  return op == OpSpecConstant || op == OpSpecConstantTrue || op == OpSpecConstantFalse;
}

uint64_t defaultBits(const Statement& s, unsigned width) {
  if (s.op == OpConstant || s.op == OpSpecConstant) return s.number(2, width);
  return s.op == OpConstantTrue || s.op == OpSpecConstantTrue ? 1 : 0;
}

ir::Value* scalarConstant(Context& c, const Statement& s) {
  const ir::Type type = c.loweredResult();
  const bool isNumber = s.op == OpConstant || s.op == OpSpecConstant;
  c.require(!type.isVector() && (isNumber ? type.isInt() || type.isFloat() : type.isBool()),
            "it is of the wrong type");
  uint64_t bits = defaultBits(s, type.bits);
  if (const Statement* id = isSpecializable(s.op) ? c.decoration(s[1], spv::Decoration::SpecId) : nullptr) {
    for (const Specialization& given : c.specializations) {
      if (given.id == (*id)[2]) bits = isNumber || given.bits == 0 ? given.bits : 1;
    }
  }
  return c.b.constant(type, bits);
}

/// The float arithmetic that the simplifier leaves to the device; an initialiser cannot wait for that.
ir::Constant* foldOnHost(ir::Module& module, const ir::Instruction& instruction) {
  if (!instruction.type().isFloat() || !instruction.literals.empty()) return nullptr;
  const auto* x = instruction.operands().front()->as<ir::Constant>();
  const auto* y = instruction.operands().back()->as<ir::Constant>();
  if (x == nullptr || y == nullptr) return nullptr;
  std::vector<uint64_t> lanes(instruction.type().lanes);
  for (unsigned i = 0; i < lanes.size(); ++i) {
    double result = 0;
    switch (instruction.op) {
      case ir::Op::FAdd: result = x->floatValue(i) + y->floatValue(i); break;
      case ir::Op::FSub: result = x->floatValue(i) - y->floatValue(i); break;
      case ir::Op::FMul: result = x->floatValue(i) * y->floatValue(i); break;
      case ir::Op::FDiv: result = x->floatValue(i) / y->floatValue(i); break;
      case ir::Op::FConvert: result = x->floatValue(i); break;
      default: return nullptr;
    }
    lanes[i] = ir::floatToBits(result, instruction.type().bits);
  }
  return module.constantLanes(instruction.type(), lanes);
}

/// Reads `operation` as code, and folds what does not depend on an address.
void readExpression(Context& c, const Statement& operation) {
  const Statement* original = std::exchange(c.current, &operation);
  ir::Instruction* mark = c.b.emit(ir::Op::Unreachable, ir::voidType);
  readOperation(c, operation);
  Object& result = c.slot(operation[1]).object;
  c.require(result.type != nullptr, "it is not a constant");
  for (ir::Block::Iterator at(mark->next()); at != ir::Block::Iterator(nullptr); ++at) {
    ir::Instruction* instruction = *at;
    c.require(instruction->isPure(), "it is not a constant");
    c.require(ir::isWellTyped(*instruction), "its operands do not fit it");
    ir::Constant* folded = foldConstant(*instruction);
    if (folded == nullptr) folded = foldOnHost(c.module, *instruction);
    if (folded == nullptr) continue;
    if (result.value == instruction) result.value = folded;
    instruction->replaceAllUsesWith(folded);
  }
  mark->erase();
  c.current = original;
}

void readAs(Context& c, const Statement& s, spv::Op op, size_t firstOperand) {
  std::vector<uint32_t> words{s[0], s[1]};
  words.insert(words.end(), s.operands.begin() + static_cast<ptrdiff_t>(firstOperand), s.operands.end());
  readExpression(c, {op, words});
}

}  // namespace

bool readConstant(Context& c, const Statement& s) {
  switch (s.op) {
    case OpConstant:
    case OpConstantTrue:
    case OpConstantFalse:
    case OpSpecConstant:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse: c.setResult(scalarConstant(c, s)); break;
    case OpConstantNull: c.setResult(zeroObject(c, c.resultType())); break;
    case OpConstantSampler: c.setResult(readLiteralSampler(c, s)); break;
    case OpUndef: {
      const SourceType& type = c.resultType();
      c.setResult(type.isAggregate() ? zeroObject(c, type) : Object{&type, c.b.undefined(type.lowered)});
      break;
    }
    case OpConstantComposite:
    case OpSpecConstantComposite: readAs(c, s, OpCompositeConstruct, 2); break;
    case OpSpecConstantOp:
      c.require(s.as<spv::Op>(2) != OpSpecConstantOp && s[2] <= spv::OpCodeMask, "its opcode is wrong");
      readAs(c, s, s.as<spv::Op>(2), 3);
      break;
    default: return false;
  }
  return true;
}

}  // namespace reader

std::vector<Specialization> findSpecializations(std::span<const uint32_t> spirv) {
  using enum spv::Op;
  const reader::Binary binary(spirv);
  ir::Module scratch;
  reader::SourceFacts facts;
  reader::Context c(binary, {}, {}, scratch, facts);
  std::unordered_map<uint32_t, uint32_t> widths;
  std::vector<Specialization> found;
  for (const reader::Statement& s : binary.globals()) {
    if (s.op == OpDecorate || s.op == OpGroupDecorate) c.noteDecoration(s);
    if (s.op == OpTypeInt || s.op == OpTypeFloat) widths[s[0]] = s[1];
    if (s.op == OpTypeBool) widths[s[0]] = 8;
    if (!reader::isSpecializable(s.op)) continue;
    const reader::Statement* id = c.decoration(s[1], spv::Decoration::SpecId);
    if (id == nullptr) continue;
    const uint32_t width = widths[s[0]];
    if (width < 8 || width > 64) s.fail("it is of the wrong type");
    found.push_back(
        {(*id)[2], width / 8, reader::defaultBits(s, width) & ir::Type::integer(width).laneMask()});
  }
  return found;
}

}  // namespace scoria::translator
