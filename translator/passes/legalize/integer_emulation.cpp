#include "translator/passes/legalize/integer_emulation.hpp"

#include <algorithm>
#include <iterator>

namespace scoria::translator {
namespace {

using namespace ir;

/// With enough further lanes to fill whole words.
Type padded(Type type) { return type.withLanes((type.bytes() + 3) / 4 * 4 / type.laneBytes()); }

std::vector<Value*> packNative(Builder& b, Value* value) {
  std::vector<Value*> lanes = b.lanes(value);
  if (value->type().bits == 64) {
    for (Value*& lane : lanes) lane = b.bitcast(lane, i32.withLanes(2));
    return b.lanes(b.concatenate(lanes));
  }
  const Type whole = padded(value->type());
  lanes.resize(whole.lanes, b.zero(whole.scalar()));
  return b.lanes(b.bitcast(b.construct(lanes), i32.withLanes(whole.bytes() / 4)));
}

Value* unpackNative(Builder& b, const std::vector<Value*>& packed, Type type) {
  if (type.bits == 64) return b.joinBytes(packed, type);
  return b.slice(b.bitcast(b.construct(packed), padded(type)), 0, type.lanes);
}

}  // namespace

void IntegerEmulation::run() {
  for (Function* function : module_.functions()) retypeSignature(*function);
  std::vector<Instruction*> replaced;
  rewrite(module_, [&](Builder& b, Instruction& it) -> Value* {
    if (isEmulated(it.type())) {
      const Words words = carry(b, it);
      words_[&it] = words;
      replaced.push_back(&it);
      return nullptr;
    }
    const auto hasTheWidth = [&](const Value* operand) { return isEmulated(operand->type()); };
    return std::ranges::any_of(it.operands(), hasTheWidth) ? carry(b, it)[0] : nullptr;
  });
  for (const Instruction* phi : replaced) {
    for (size_t i = 0; phi->op == Op::Phi && i < phi->incomingCount(); ++i) {
      const Words incoming = wordsOf(phi->incomingValue(i));
      for (size_t word = 0; word < wordCount(); ++word)
        wordsOf(phi)[word]->as(Op::Phi)->addIncoming(incoming[word], phi->incomingBlock(i));
    }
  }
  for (Instruction* instruction : replaced) instruction->erase();
}

IntegerEmulation::Words IntegerEmulation::wordsOf(const Value* value) const {
  const auto* constant = value->as<Constant>();
  if (constant == nullptr && !value->isUndefined()) return words_.get(value);
  Words words{};
  for (size_t word = 0; word < wordCount(); ++word) {
    std::vector<uint64_t> lanes(value->type().lanes);
    for (unsigned lane = 0; constant != nullptr && lane < lanes.size(); ++lane)
      lanes[lane] = constant->bits(lane) >> 32 * word & UINT32_MAX;
    words[word] = module_.constantLanes(wordType(value->type()), lanes);
  }
  return words;
}

IntegerEmulation::Words IntegerEmulation::onEachWord(Builder& b, const Instruction& it) const {
  Words result{};
  for (size_t word = 0; word < wordCount(); ++word) {
    std::vector<Value*> operands = it.operands();
    for (Value*& operand : operands) operand = isEmulated(operand->type()) ? wordsOf(operand)[word] : operand;
    result[word] = b.emitLike(it, wordType(it.type()), operands);
  }
  return result;
}

void IntegerEmulation::retypeSignature(Function& function) {
  function.returnType = wordType(function.returnType);
  const std::vector<ir::Argument*> former = function.arguments();
  function.dropArguments();
  for (ir::Argument* argument : former) {
    if (!isEmulated(argument->type())) {
      argument->replaceAllUsesWith(function.addArgument(argument->type()));
      continue;
    }
    for (size_t word = 0; word < wordCount(); ++word)
      words_[argument][word] = function.addArgument(wordType(argument->type()));
  }
}

IntegerEmulation::Words IntegerEmulation::carry(Builder& b, Instruction& it) {
  switch (it.op) {
    case Op::Phi: {
      Words phis{};
      for (size_t word = wordCount(); word-- > 0;) phis[word] = b.phi(wordType(it.type()));
      return phis;
    }
    case Op::Select:
    case Op::Construct:
    case Op::Extract:
    case Op::BitwiseAnd:
    case Op::BitwiseOr:
    case Op::BitwiseXor: return onEachWord(b, it);
    case Op::Bitcast: return cast(b, it.operand(0), it.type());
    case Op::Call: return call(b, it);
    case Op::Return: return giveBack(b, it);
    default: return lower(b, it);
  }
}

IntegerEmulation::Words IntegerEmulation::cast(Builder& b, Value* value, Type type) const {
  const std::vector<Value*> packed =
      isEmulated(value->type()) ? pack(b, wordsOf(value)) : packNative(b, value);
  return isEmulated(type) ? unpack(b, packed, type.lanes) : Words{unpackNative(b, packed, type)};
}

IntegerEmulation::Words IntegerEmulation::call(Builder& b, const Instruction& it) {
  std::vector<Value*> arguments;
  for (Value* argument : std::span(it.operands()).subspan(1)) {
    const Words words = isEmulated(argument->type()) ? wordsOf(argument) : Words{argument};
    std::ranges::remove_copy(words, std::back_inserter(arguments), nullptr);
  }
  Value* result = b.call(it.callee(), arguments);
  if (!isEmulated(it.type()) || wordCount() == 1) return {result};
  std::vector<Value*> high(it.type().lanes);
  for (unsigned lane = 0; lane < high.size(); ++lane) high[lane] = b.load(i32, returnSlot(b, lane), 4);
  return {result, b.construct(high)};
}

IntegerEmulation::Words IntegerEmulation::giveBack(Builder& b, Instruction& it) {
  const auto [low, high] = wordsOf(it.operand(0));
  for (unsigned lane = 0; high != nullptr && lane < high->type().lanes; ++lane) {
    Value* slot = returnSlot(b, lane);
    b.store(slot, b.extract(high, lane), 4);
  }
  it.setOperand(0, low);
  return {};
}

Value* IntegerEmulation::returnSlot(Builder& b, unsigned lane) {
  if (returnSlots_ == nullptr) {
    returnSlots_ = module_.addVariable("returned.high", Space::Private, i32.withLanes(4).bytes(), 4);
    returnSlots_->element = i32;
  }
  return b.emit(Op::Element, returnSlots_->type(), {returnSlots_, b.constant(i32, lane)});
}

}  // namespace scoria::translator
