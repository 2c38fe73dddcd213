#include "translator/reader/objects.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

/// 0 for those that OpenCL does not have.
unsigned lanesOf(spv::BuiltIn builtIn) {
  using enum spv::BuiltIn;
  switch (builtIn) {
    case WorkDim:
    case GlobalLinearId:
    case LocalInvocationIndex:
    case SubgroupSize:
    case SubgroupMaxSize:
    case NumSubgroups:
    case NumEnqueuedSubgroups:
    case SubgroupId:
    case SubgroupLocalInvocationId: return 1;
    case NumWorkgroups:
    case WorkgroupSize:
    case WorkgroupId:
    case LocalInvocationId:
    case GlobalInvocationId:
    case GlobalSize:
    case EnqueuedWorkgroupSize:
    case GlobalOffset: return 3;
    case SubgroupEqMask:
    case SubgroupGeMask:
    case SubgroupGtMask:
    case SubgroupLeMask:
    case SubgroupLtMask: return 4;
    default: return 0;
  }
}

spv::BuiltIn builtInOf(const Context& c, uint32_t variable) {
  return c.decoration(variable, spv::Decoration::BuiltIn)->as<spv::BuiltIn>(2);
}

}  // namespace

void declareBuiltIn(Context& c, const Statement& s) {
  const spv::BuiltIn builtIn = builtInOf(c, s[1]);
  if (lanesOf(builtIn) == 0) throw Error("the built-in variable " + nameOf(builtIn) + " is not supported");
  const ir::Type type = c.pointee(c.resultType()).lowered;
  c.require(type.isInt() && type.bits >= 32 && type.lanes == lanesOf(builtIn),
            "the built-in variable is of the wrong type");
  c.define(s[1], Definition::Kind::BuiltIn, {&c.resultType()});
}

ir::Value* builtInValue(Context& c, uint32_t variable) {
  const ir::Type type = c.pointee(*c.slot(variable).object.type).lowered;
  const uint64_t builtIn = ir::literalOf(builtInOf(c, variable));
  ir::Value* lanes[4];
  for (unsigned axis = 0; axis < type.lanes; ++axis) {
    lanes[axis] = c.b.emit(ir::Op::WorkItem, type.scalar(), {}, {builtIn, axis});
  }
  return c.b.construct(std::span<ir::Value* const>(lanes, type.lanes));
}

ir::Value* absentAxis(Context& c, const ir::Value* vector) {
  using enum spv::BuiltIn;
  const ir::Instruction* built = vector->as(ir::Op::Construct);
  const ir::Instruction* first = built != nullptr ? built->operand(0)->as(ir::Op::WorkItem) : nullptr;
  if (first == nullptr) return nullptr;
  const auto builtIn = first->literal<spv::BuiltIn>(0);
  const bool isSize = builtIn == NumWorkgroups || builtIn == WorkgroupSize || builtIn == GlobalSize ||
                      builtIn == EnqueuedWorkgroupSize;
  return c.b.constant(first->type(), isSize ? 1 : 0);
}

Object builtInAddress(Context& c, uint32_t variable) {
  const SourceType& pointer = *c.slot(variable).object.type;
  const SourceType& type = c.pointee(pointer);
  const Place copy = temporary(c, type);
  store(c, copy, {&type, builtInValue(c, variable)});
  return {&pointer, copy.pointer};
}

}  // namespace scoria::translator::reader
