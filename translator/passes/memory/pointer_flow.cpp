#include "translator/passes/memory/pointer_flow.hpp"

#include <utility>

#include "translator/ir/builder.hpp"
#include "translator/ir/control_flow.hpp"

namespace scoria::translator {

using namespace ir;

bool pointsNowhere(const Value* pointer) {
  const auto* constant = pointer->as<Constant>();
  return pointer->isUndefined() || (constant != nullptr && constant->isAll(0));
}

bool isForged(const Value* pointer) {
  if (const Instruction* sum = pointer->as(Op::PtrAdd)) return pointsNowhere(sum->operand(0));
  return pointer->as(Op::IntToPtr) != nullptr || pointer->as(Op::Load) != nullptr ||
         (pointer->as<Constant>() != nullptr && !pointsNowhere(pointer));
}

Type carriedType(const Value* value) {
  const auto* function = value->as<Function>();
  return function != nullptr ? function->returnType : value->type();
}

void setCarriedType(Value* value, Type type) {
  if (auto* function = value->as<Function>()) {
    function->returnType = type;
  } else {
    value->setType(type);
  }
}

Value* receiverOf(Instruction& user, size_t operand) {
  switch (user.op) {
    case Op::Phi: return operand % 2 == 0 ? &user : nullptr;
    case Op::Select: return operand > 0 ? &user : nullptr;
    case Op::PtrAdd:
    case Op::CastSpace: return operand == 0 ? &user : nullptr;
    case Op::Call: return operand == 0 ? static_cast<Value*>(&user) : user.callee()->arguments()[operand - 1];
    case Op::Return: return user.block()->function();
    default: return nullptr;
  }
}

Value* retypeConstant(Module& module, const Value* pointer, Type type) {
  if (const auto* constant = pointer->as<Constant>()) return module.constant(type, constant->bits());
  return pointer->isUndefined() ? module.undefined(type) : nullptr;
}

PointerFlow::PointerFlow(const Module& module) {
  for (Function* function : module.functions()) {
    if (!function->blocks().empty()) removeUnreachableBlocks(*function);
    for (ir::Argument* argument : function->arguments()) add(argument);
    add(function);
  }
  forEachInstruction(module, [&](Instruction& instruction) {
    if (instruction.op != Op::Phi) {
      for (Value* operand : instruction.operands()) add(operand);
    }
    add(&instruction);
  });
  forEachInstruction(module, [&](Instruction& user) {
    for (size_t i = 0; i < user.operands().size(); ++i) {
      if (add(user.operand(i)) == 0) continue;
      if (Value* receiver = receiverOf(user, i)) connect(user.operand(i), receiver);
    }
  });
}

uint32_t PointerFlow::add(Value* pointer) {
  if (!carriedType(pointer).isPointer() || pointsNowhere(pointer)) return 0;
  uint32_t& position = positions_[pointer];
  if (position == 0) {
    position = static_cast<uint32_t>(nodes_.size());
    nodes_.emplace_back();
    pointers_.push_back(pointer);
  }
  return position;
}

void PointerFlow::connect(Value* source, Value* receiver) {
  nodes_[positions_[source]].receivers.push_back(receiver);
  nodes_[positions_[receiver]].sources.push_back(source);
}

ValueMap<bool> PointerFlow::reach(std::vector<Value*> seeds, Direction direction) const {
  ValueMap<bool> reached;
  while (!seeds.empty()) {
    Value* pointer = seeds.back();
    seeds.pop_back();
    if (std::exchange(reached[pointer], true)) continue;
    const std::vector<Value*>& next =
        direction == Direction::ToSources ? sources(pointer) : receivers(pointer);
    seeds.insert(seeds.end(), next.begin(), next.end());
  }
  return reached;
}

}  // namespace scoria::translator
