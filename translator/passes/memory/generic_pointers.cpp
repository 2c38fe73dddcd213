#include "translator/passes/memory/access.hpp"
#include "translator/passes/memory/memory.hpp"
#include "translator/passes/memory/pointer_flow.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

constexpr Type generic = Type::pointer(Space::Generic);

/// The spaces that each generic pointer may point into. Constant memory counts as global.
class PossibleSpaces {
 public:
  explicit PossibleSpaces(const PointerFlow& flow) {
    bool hasObjects[std::size(all)] = {false, false, true};
    for (Value* pointer : flow.pointers()) {
      if (pointer->as<Variable>() != nullptr || pointer->as(Op::Alloca) != nullptr) {
        hasObjects[position(pointer->type().space)] = true;
      }
    }
    for (size_t i = 0; i < std::size(all); ++i) {
      std::vector<Value*> seeds;
      for (Value* pointer : flow.pointers()) {
        if (carriedType(pointer) != generic) continue;
        const Instruction* cast = pointer->as(Op::CastSpace);
        const Space from = cast != nullptr ? cast->operand(0)->type().space : Space::Generic;
        const bool isUnknown = isForged(pointer) || pointer->as(Op::Parameter) != nullptr;
        if (from != Space::Generic ? position(from) == i : isUnknown && hasObjects[i])
          seeds.push_back(pointer);
      }
      reached_[i] = flow.reach(std::move(seeds), PointerFlow::Direction::ToReceivers);
    }
  }

  /// Never empty; global memory comes last.
  std::vector<Space> of(const Value* pointer) const {
    std::vector<Space> spaces;
    for (size_t i = 0; i < std::size(all); ++i) {
      if (reached_[i].get(pointer)) spaces.push_back(all[i]);
    }
    if (spaces.empty()) spaces.push_back(Space::Global);
    return spaces;
  }

 private:
  static constexpr Space all[] = {Space::Local, Space::Private, Space::Global};
  static size_t position(Space space) { return space == Space::Local ? 0 : space == Space::Private ? 1 : 2; }

  ValueMap<bool> reached_[std::size(all)];
};

bool areApart(Space a, Space b) {
  return a != b && a != Space::Generic && b != Space::Generic && (isArraySpace(a) || isArraySpace(b));
}

Value* convert(Builder& b, Value* pointer, Type type) {
  if (pointer->type() == type) return pointer;
  if (Value* constant = retypeConstant(b.module(), pointer, type)) return constant;
  if (areApart(pointer->type().space, type.space)) return b.zero(type);
  return b.emit(Op::CastSpace, type, {pointer});
}

/// Makes each operand that passes a pointer on agree with its receiver again.
void convertOperands(Instruction& user) {
  for (size_t i = 0; i < user.operands().size(); ++i) {
    Value* pointer = user.operand(i);
    const Value* receiver = pointer->type().isPointer() ? receiverOf(user, i) : nullptr;
    if (receiver == nullptr) continue;
    Builder b(user.op == Op::Phi ? user.incomingBlock(i / 2)->terminator() : &user);
    user.setOperand(i, convert(b, pointer, carriedType(receiver)));
  }
}

Value* isNotNull(Builder& b, Value* pointer) { return b.notEqual(b.bitcast(pointer, i64), b.zero(i64)); }

Value* hasTag(Builder& b, Value* pointer, Space space) {
  return b.compareWith(Op::IEqual, b.zeroResize(b.shiftRight(b.bitcast(pointer, i64), 32), 32),
                       addressTag(space));
}

Value* isInSpace(Builder& b, Value* pointer, Space space) {
  const Space known = pointer->type().space;
  if (known != Space::Generic) return areApart(known, space) ? b.zero(boolean) : isNotNull(b, pointer);
  if (isArraySpace(space)) return hasTag(b, pointer, space);
  Value* isGlobal = isNotNull(b, pointer);
  for (Space other : {Space::Local, Space::Private})
    isGlobal = b.bitAnd(isGlobal, b.bitNot(hasTag(b, pointer, other)));
  return isGlobal;
}

/// Global and generic pointers stay related, which keeps track of the buffer that they point into.
Value* castBits(Builder& b, Value* pointer, Type type) {
  const bool involvesArray = isArraySpace(pointer->type().space) || isArraySpace(type.space);
  return involvesArray ? b.bitcast(pointer, type) : convert(b, pointer, type);
}

/// The access through another pointer, with an integer in place of a pointer that it loads or stores.
Value* accessThrough(Builder& b, const Instruction& access, Value* pointer) {
  std::vector<Value*> operands = access.operands();
  operands[0] = pointer;
  if (!accessedType(access).isPointer()) return b.emitLike(access, access.type(), operands);
  if (access.op == Op::Load) return b.bitcast(b.emitLike(access, i64, operands), access.type());
  operands[1] = b.bitcast(operands[1], i64);
  return b.emitLike(access, voidType, operands);
}

Value* accessInOneOf(Builder& b, const Instruction& access, std::span<const Space> spaces) {
  Value* pointer = access.operand(0);
  const auto inFirst = [&] {
    return accessThrough(b, access, castBits(b, pointer, Type::pointer(spaces[0])));
  };
  if (spaces.size() == 1) return inFirst();
  return b.ifElse(hasTag(b, pointer, spaces[0]), inFirst,
                  [&] { return accessInOneOf(b, access, spaces.subspan(1)); });
}

}  // namespace

void inferSpaces(Translation& translation) {
  const PointerFlow flow(translation.module);
  if (std::ranges::none_of(flow.pointers(), [](Value* pointer) { return carriedType(pointer) == generic; }))
    return;
  const PossibleSpaces possible(flow);
  for (Value* pointer : flow.pointers()) {
    if (carriedType(pointer) != generic || pointer->as<Constant>() != nullptr) continue;
    const std::vector<Space> spaces = possible.of(pointer);
    if (spaces.size() == 1) setCarriedType(pointer, Type::pointer(spaces[0]));
  }
  rewrite(translation.module, [](Builder& b, Instruction& instruction) -> Value* {
    if (instruction.op == Op::CastSpace) return convert(b, instruction.operand(0), instruction.type());
    if (instruction.op == Op::IsInSpace && instruction.operand(0)->type() != generic) {
      return isInSpace(b, instruction.operand(0), instruction.literal<Space>(0));
    }
    convertOperands(instruction);
    return nullptr;
  });
}

void lowerGenericPointers(Translation& translation) {
  const PossibleSpaces possible{PointerFlow(translation.module)};
  ValueMap<std::vector<Space>> spacesOf;
  forEachInstruction(translation.module, [&](const Instruction& access) {
    if (isAccess(access) && accessedSpace(access) == Space::Generic)
      spacesOf[&access] = possible.of(access.operand(0));
  });
  rewrite(translation.module, [&](Builder& b, Instruction& instruction) -> Value* {
    Value* pointer = instruction.operands().empty() ? nullptr : instruction.operand(0);
    if (instruction.op == Op::CastSpace) return castBits(b, pointer, instruction.type());
    if (instruction.op == Op::IsInSpace) return isInSpace(b, pointer, instruction.literal<Space>(0));
    if (!isAccess(instruction)) return nullptr;
    if (pointer->type() == generic) return accessInOneOf(b, instruction, spacesOf.get(&instruction));
    return accessedType(instruction).isPointer() ? accessThrough(b, instruction, pointer) : nullptr;
  });
}

}  // namespace scoria::translator
