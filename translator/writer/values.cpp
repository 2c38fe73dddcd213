#include "translator/writer/values.hpp"

#include "translator/ir/builder.hpp"

namespace scoria::translator {

using Section = Assembler::Section;
using spv::Op;

Values::Values(Assembler& out, const Translation& translation)
    : out_(out), defaultGroupSize_(translation.kernel.requiredGroupSize.value_or(std::array{1U, 1U, 1U})) {
  const Id groupSize =
      out_.define(Section::Globals, Op::OpSpecConstantComposite, out_.type(ir::i32.withLanes(3)),
                  {specConstant(0), specConstant(1), specConstant(2)});
  out_.decorate({groupSize, spv::Decoration::BuiltIn, spv::BuiltIn::WorkgroupSize});
  declarePushConstants(translation.module);
}

Id Values::operator()(const ir::Value* value) {
  if (const Id known = ids_.get(value)) return known;
  Id id = 0;
  if (const auto* literal = value->as<ir::Constant>()) {
    id = constant(*literal);
  } else if (value->isUndefined()) {
    id = out_.sharedConstant(Op::OpConstantNull, out_.type(value->type()), {});
  } else if (const ir::Instruction* specialised = value->as(ir::Op::SpecConstant)) {
    id = specConstant(specialised->literal<uint32_t>(0));
  } else {
    id = out_.newId();
  }
  return ids_[value] = id;
}

Id Values::maybeUndefined(const ir::Value* value) {
  return value->isUndefined() ? out_.sharedConstant(Op::OpUndef, out_.type(value->type()), {})
                              : (*this)(value);
}

Id Values::constant(const ir::Constant& value) {
  std::vector<Word> lanes;
  for (uint64_t bits : value.lanes()) lanes.emplace_back(out_.scalarConstant(value.type().scalar(), bits));
  return lanes.size() == 1 ? lanes[0].bits
                           : out_.sharedConstant(Op::OpConstantComposite, out_.type(value.type()), lanes);
}

Id Values::specConstant(uint32_t specId) {
  Id& id = specConstants_[specId];
  if (id == 0) {
    const uint32_t initial = specId < firstLocalSizeConstant ? defaultGroupSize_[specId] : 1;
    id = out_.define(Section::Globals, Op::OpSpecConstant, out_.type(ir::i32), {initial});
    out_.decorate({id, spv::Decoration::SpecId, specId});
  }
  return id;
}

void Values::loadInput(const ir::Instruction& input) {
  using spv::BuiltIn;
  const auto builtIn = input.literal<BuiltIn>(0);
  const bool isMask = builtIn >= BuiltIn::SubgroupEqMask && builtIn <= BuiltIn::SubgroupLtMask;
  const bool hasAxes = builtIn >= BuiltIn::NumWorkgroups && builtIn <= BuiltIn::GlobalInvocationId;
  const ir::Type type = ir::i32.withLanes(isMask ? 4 : hasAxes ? 3 : 1);
  Id& variable = inputs_[builtIn];
  if (variable == 0) {
    variable = out_.globalVariable(spv::StorageClass::Input, out_.type(type));
    out_.decorate({variable, spv::Decoration::BuiltIn, builtIn});
    if (isMask) out_.require(spv::Capability::GroupNonUniformBallot);
    if (!hasAxes && builtIn != BuiltIn::LocalInvocationIndex) out_.require(spv::Capability::GroupNonUniform);
  }
  const Id word = out_.type(ir::i32);
  const Id pointer = type.isVector()
                         ? out_.code(Op::OpAccessChain, out_.pointerType(spv::StorageClass::Input, word),
                                     {variable, out_.word(input.literals[1])})
                         : variable;
  out_.code(Op::OpLoad, word, {pointer}, (*this)(&input));
}

void Values::declarePushConstants(const ir::Module& module) {
  std::map<uint64_t, ir::Type> typeAt;
  forEachInstruction(module, [&](const ir::Instruction& instruction) {
    if (instruction.op == ir::Op::PushConstant) typeAt[instruction.literals[0]] = instruction.type();
  });
  if (typeAt.empty()) return;
  std::vector<Word> members;
  for (const auto& [offset, type] : typeAt) {
    pushMemberAt_[offset] = static_cast<uint32_t>(members.size());
    members.emplace_back(out_.type(type));
  }
  const Id block = out_.distinctType(Op::OpTypeStruct, members);
  out_.decorate({block, spv::Decoration::Block});
  for (const auto& [offset, member] : pushMemberAt_)
    out_.decorateMember({block, member, spv::Decoration::Offset, offset});
  pushBlock_ = out_.globalVariable(spv::StorageClass::PushConstant, block);
  out_.name(block, "Parameters");
  out_.name(pushBlock_, "parameters");
}

void Values::loadPushConstant(const ir::Instruction& constant) {
  const Id type = out_.type(constant.type());
  const Id pointer = out_.code(Op::OpAccessChain, out_.pointerType(spv::StorageClass::PushConstant, type),
                               {pushBlock_, out_.word(pushMemberAt_.at(constant.literals[0]))});
  out_.code(Op::OpLoad, type, {pointer}, (*this)(&constant));
}

}  // namespace scoria::translator
