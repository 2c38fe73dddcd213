#include "translator/passes/memory/access.hpp"
#include "translator/passes/memory/memory.hpp"
#include "translator/passes/memory/pointer_flow.hpp"

namespace scoria::translator {
namespace {

using namespace ir;
using Direction = PointerFlow::Direction;

/// A local or private address on its way into a generic pointer names no buffer.
bool isTaggedAddress(const Value* pointer) {
  const Instruction* forged = pointer->as(Op::IntToPtr);
  const Instruction* address = forged != nullptr ? forged->operand(0)->as(Op::PtrToInt) : nullptr;
  return address != nullptr && isArraySpace(address->operand(0)->type().space);
}

/// Where accesses through the pointer are recorded, if it is the origin of others.
Access* recordOf(const Value* pointer, Reflection& reflection) {
  if (isArraySpace(carriedType(pointer).space)) return nullptr;
  if (const auto* variable = pointer->as<Variable>()) {
    return variable->isLibraryTable ? nullptr : &reflection.programDataAccess;
  }
  if (const Instruction* parameter = pointer->as(Op::Parameter)) {
    const bool isArgument = parameter->literal<ParameterKind>(0) == ParameterKind::Argument;
    return isArgument ? &reflection.argumentAccess.at(parameter->literals[1]) : nullptr;
  }
  return isForged(pointer) && !isTaggedAddress(pointer) ? &reflection.untrackedAccess : nullptr;
}

/// The origins of pointers to memory that may change during the launch.
std::vector<Value*> findMutableOrigins(Translation& translation, const PointerFlow& flow,
                                       const ValueMap<bool>& written) {
  Reflection& reflection = translation.reflection;
  const bool writesThroughAlias =
      translation.key.overlappingBuffers && std::ranges::any_of(reflection.argumentAccess, &Access::writes);
  std::vector<Value*> origins;
  for (Value* pointer : flow.pointers()) {
    if (!flow.sources(pointer).empty() || carriedType(pointer).space == Space::Constant) continue;
    const Access* record = recordOf(pointer, reflection);
    const bool isVariable = pointer->as<Variable>() != nullptr;
    const bool isTracked = record != nullptr && record != &reflection.untrackedAccess;
    if (!isTracked || reflection.untrackedAccess.writes ||
        (isVariable ? written.get(pointer) : record->writes || writesThroughAlias)) {
      origins.push_back(pointer);
    }
  }
  return origins;
}

}  // namespace

void analyzeBufferAccess(Translation& translation) {
  const PointerFlow flow(translation.module);
  std::vector<Instruction*> loads;
  std::vector<Value*> readAddresses;
  std::vector<Value*> writtenAddresses;
  forEachInstruction(translation.module, [&](Instruction& access) {
    if (!isAccess(access) || isArraySpace(accessedSpace(access))) return;
    if (readsMemory(access)) readAddresses.push_back(access.operand(0));
    if (writesMemory(access)) writtenAddresses.push_back(access.operand(0));
    if (access.op == Op::Load && !access.has(Flag::Volatile)) loads.push_back(&access);
  });
  const ValueMap<bool> read = flow.reach(std::move(readAddresses), Direction::ToSources);
  const ValueMap<bool> written = flow.reach(std::move(writtenAddresses), Direction::ToSources);

  translation.reflection.argumentAccess.resize(translation.kernel.arguments.size());
  for (const Value* pointer : flow.pointers()) {
    if (Access* record = recordOf(pointer, translation.reflection)) {
      record->reads |= read.get(pointer);
      record->writes |= written.get(pointer);
    }
  }

  const ValueMap<bool> isMutable =
      flow.reach(findMutableOrigins(translation, flow, written), Direction::ToReceivers);
  for (Instruction* load : loads) load->set(Flag::ReadOnly, !isMutable.get(load->operand(0)));
}

}  // namespace scoria::translator
