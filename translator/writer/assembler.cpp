#include "translator/writer/assembler.hpp"

#include "translator/error.hpp"

namespace scoria::translator {
namespace {

using spv::Op;

uint32_t firstWord(Op op, size_t operandCount) {
  if (operandCount >= 0xffff) throw Error("an instruction has more operands than SPIR-V can encode");
  return static_cast<uint32_t>(operandCount + 1) << spv::WordCountShift | static_cast<uint32_t>(op);
}

}  // namespace

std::vector<Word> withString(std::vector<Word> before, std::string_view text) {
  for (size_t at = 0; at <= text.size(); ++at) {
    if (at % 4 == 0) before.emplace_back(0);
    if (at < text.size()) before.back().bits |= uint32_t{static_cast<uint8_t>(text[at])} << (at % 4 * 8);
  }
  return before;
}

void Assembler::append(Section section, Op op, Words operands) {
  std::vector<uint32_t>& words = sections_[static_cast<size_t>(section)];
  words.push_back(firstWord(op, operands.size()));
  for (Word operand : operands) words.push_back(operand.bits);
}

Id Assembler::define(Section section, Op op, Id type, Words operands, Id result) {
  if (result == 0) result = newId();
  std::vector<uint32_t>& words = sections_[static_cast<size_t>(section)];
  words.insert(words.end(), {firstWord(op, operands.size() + 2), type, result});
  for (Word operand : operands) words.push_back(operand.bits);
  return result;
}

void Assembler::require(spv::Capability capability, std::string_view extension) {
  capabilities_.insert(capability);
  if (!extension.empty() && extensions_.insert(extension).second) {
    append(Section::Extensions, Op::OpExtension, withString({}, extension));
  }
}

Id Assembler::type(ir::Type wanted) {
  if (const auto found = types_.find(wanted.key()); found != types_.end()) return found->second;
  if (wanted.isPointer() || wanted.lanes > 4)
    throw Error("internal error: a pointer or wide vector reached the writer");
  if (wanted == ir::i8) require(spv::Capability::Int8);
  if (wanted == ir::i16) require(spv::Capability::Int16);
  if (wanted == ir::i64) require(spv::Capability::Int64);
  if (wanted == ir::f16) require(spv::Capability::Float16);
  if (wanted == ir::f64) require(spv::Capability::Float64);
  const Id id = wanted.isVector()  ? distinctType(Op::OpTypeVector, {type(wanted.scalar()), wanted.lanes})
                : wanted.isInt()   ? distinctType(Op::OpTypeInt, {wanted.bits, 0})
                : wanted.isFloat() ? distinctType(Op::OpTypeFloat, {wanted.bits})
                                   : distinctType(wanted.isBool() ? Op::OpTypeBool : Op::OpTypeVoid, {});
  return types_[wanted.key()] = id;
}

void Assembler::declareForStorage(ir::Type integer) {
  if (!uses(integer)) types_[integer.key()] = distinctType(Op::OpTypeInt, {integer.bits, 0});
}

Id& Assembler::interned(Op op, Id type, Words operands) {
  std::vector<uint32_t> key{static_cast<uint32_t>(op), type};
  for (Word operand : operands) key.push_back(operand.bits);
  return interned_[std::move(key)];
}

Id Assembler::sharedType(Op op, Words operands) {
  Id& id = interned(op, 0, operands);
  if (id == 0) id = distinctType(op, operands);
  return id;
}

Id Assembler::distinctType(Op op, Words operands) {
  std::vector<Word> all{newId()};
  all.insert(all.end(), operands.begin(), operands.end());
  append(Section::Globals, op, all);
  return all[0].bits;
}

Id Assembler::sharedConstant(Op op, Id type, Words operands) {
  Id& id = interned(op, type, operands);
  if (id == 0) id = define(Section::Globals, op, type, operands);
  return id;
}

Id Assembler::scalarConstant(ir::Type scalar, uint64_t bits) {
  if (scalar.isBool())
    return sharedConstant(bits != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, type(scalar), {});
  if (scalar.bits == 64) return sharedConstant(Op::OpConstant, type(scalar), {bits, bits >> 32});
  return sharedConstant(Op::OpConstant, type(scalar), {bits});
}

Id Assembler::globalVariable(spv::StorageClass storage, Id pointee) {
  return interface_.emplace_back(
      define(Section::Globals, Op::OpVariable, pointerType(storage, pointee), {storage}));
}

std::vector<uint32_t> Assembler::finish() const {
  constexpr uint32_t version = 0x00010500;
  constexpr Id largestBound = 0x3fffff;
  if (nextId_ > largestBound)
    throw Error("the kernel is too large: it needs more than SPIR-V's 4,194,303 ids");
  std::vector<uint32_t> words{spv::MagicNumber, version, 0, nextId_, 0};
  for (spv::Capability capability : capabilities_) {
    words.insert(words.end(), {firstWord(Op::OpCapability, 1), static_cast<uint32_t>(capability)});
  }
  for (const std::vector<uint32_t>& section : sections_)
    words.insert(words.end(), section.begin(), section.end());
  return words;
}

}  // namespace scoria::translator
