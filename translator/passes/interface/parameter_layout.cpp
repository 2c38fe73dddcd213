#include <algorithm>
#include <map>
#include <tuple>

#include "translator/passes/interface/interface.hpp"
#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

struct Slot {
  Parameter parameter;
  uint32_t alignment = 4;
  std::vector<Instruction*> reads;
  bool isAddressed = false;  ///< Whether the reads want its address, and not its bytes.

  /// The order of the layout: it leaves no gaps, and puts the spill buffer's address at offset 0.
  auto rank() const {
    return std::tuple(parameter.kind != ParameterKind::Spill, !isAddressed, alignment < 8, parameter.kind,
                      parameter.index);
  }
  uint32_t paddedSize() const { return static_cast<uint32_t>(roundUp(parameter.size, alignment)); }
};

std::vector<Slot> findSlots(Translation& translation) {
  std::map<std::pair<ParameterKind, uint32_t>, Slot> found;
  forEachInstruction(translation.module, [&](Instruction& read) {
    if (read.op != Op::Parameter) return;
    if (read.uses().empty()) return read.erase();
    const auto kind = read.literal<ParameterKind>(0);
    const auto index = read.literal<uint32_t>(1);
    const bool isValue =
        kind == ParameterKind::Argument && translation.kernel.arguments.at(index).kind == ArgumentKind::Value;
    Slot& slot = found[{kind, index}];
    slot.isAddressed = kind == ParameterKind::Spill;
    slot.alignment = slot.isAddressed ? spillAlignment : read.type().bytes();
    slot.parameter = {
        .kind = slot.isAddressed ? ParameterKind::Argument : kind,
        .spilled = slot.isAddressed,
        .index = index,
        .size = isValue || slot.isAddressed ? translation.kernel.arguments[index].size : slot.alignment};
    slot.reads.push_back(&read);
  });
  std::vector<Slot> slots;
  for (auto& entry : found) slots.push_back(std::move(entry.second));
  return slots;
}

/// Spills the largest until the others fit beside the spill buffer's address.
void spill(std::vector<Slot>& slots, uint32_t limit) {
  uint64_t total = 0;
  for (const Slot& slot : slots) total += slot.isAddressed ? 0 : slot.paddedSize();
  if (total <= limit && std::ranges::none_of(slots, &Slot::isAddressed)) return;
  std::ranges::sort(slots, {}, [](const Slot& slot) { return std::pair(slot.paddedSize(), slot.rank()); });
  for (auto slot = slots.rbegin(); slot != slots.rend() && total + 8 > limit; ++slot) {
    if (slot->isAddressed) continue;
    slot->parameter.spilled = true;
    total -= slot->paddedSize();
  }
  slots.push_back({{.kind = ParameterKind::Spill, .size = 8}, 8, {}});
}

Value* readAt(Builder& b, Type type, const Slot& slot, uint64_t within) {
  const uint64_t offset = slot.parameter.offset + within;
  if (!slot.parameter.spilled) return b.emit(Op::PushConstant, type, {}, {offset});
  Value* address = b.binaryWith(Op::IAdd, b.emit(Op::PushConstant, i64, {}, {0}), offset);
  if (slot.isAddressed) return address;
  return b.load(type, b.bitcast(address, Type::pointer(Space::Global)), alignmentAt(spillAlignment, offset))
      ->set(Flag::ReadOnly);
}

}  // namespace

void layOutParameters(Translation& translation) {
  std::vector<Slot> slots = findSlots(translation);
  spill(slots, translation.target.pushConstantBytes);
  std::ranges::sort(slots, {}, &Slot::rank);
  Reflection& reflection = translation.reflection;
  for (Slot& slot : slots) {
    Parameter& parameter = slot.parameter;
    uint32_t& end = parameter.spilled ? reflection.spillSize : reflection.pushConstantSize;
    parameter.offset = end;
    end += slot.paddedSize();
    reflection.parameters.push_back(parameter);
    for (Instruction* read : slot.reads) {
      Builder b(read);
      read->replaceWith(readAt(b, read->type(), slot, read->literals[2]));
    }
  }
}

}  // namespace scoria::translator
