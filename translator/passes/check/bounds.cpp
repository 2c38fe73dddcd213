#include "translator/passes/check/bounds.hpp"

#include "translator/fault_buffer.hpp"
#include "translator/passes/interface/parameter.hpp"
#include "translator/passes/memory/pointer_flow.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

constexpr Value* Bounds::* parts[] = {&Bounds::object, &Bounds::size, &Bounds::offset};

std::string describeArgument(const KernelInfo& kernel, size_t index) {
  const std::optional<ArgumentSource>& source = kernel.arguments.at(index).source;
  return "argument " + std::to_string(index) +
         (source && !source->name.empty() ? " '" + source->name + "'" : "");
}

size_t argumentWithSize(const KernelInfo& kernel, uint32_t sizeConstant) {
  uint32_t next = firstLocalSizeConstant;
  size_t index = 0;
  while (kernel.arguments.at(index).kind != ArgumentKind::LocalBuffer || next++ != sizeConstant) ++index;
  return index;
}

/// Compilers put the kernel's name before that of a variable in it, and a module may give only an id.
std::string describeVariable(const KernelInfo& kernel, const std::string& space, std::string_view name) {
  if (name.starts_with(kernel.name + ".")) name.remove_prefix(kernel.name.size() + 1);
  const bool hasName = name.find_first_not_of("0123456789") != std::string_view::npos;
  return hasName ? space + " variable '" + std::string(name) + "'" : "a " + space + " variable";
}

std::string describe(const KernelInfo& kernel, const Variable& variable) {
  if (!variable.sizeConstants.empty())
    return "local " + describeArgument(kernel, argumentWithSize(kernel, variable.sizeConstants.front()));
  const Space space = variable.type().space;
  return describeVariable(kernel,
                          space == Space::Local    ? "local"
                          : space == Space::Global ? "global"
                                                   : "constant",
                          variable.name);
}

Value* advance(Builder& b, Value* offset, Value* index, uint64_t stride) {
  const auto* start = offset->as<Constant>();
  const auto* steps = index->as<Constant>();
  if (start != nullptr && steps != nullptr)
    return b.constant(i64, start->bits() + static_cast<uint64_t>(steps->signedValue()) * stride);
  return b.add(offset, b.binaryWith(Op::IMul, b.signResize(index, 64), stride));
}

}  // namespace

Value* sizeOfObject(Builder& b, const Value* object) {
  const auto* variable = object->as<Variable>();
  if (variable == nullptr) return b.constant(i64, object->as(Op::Alloca)->literals[0]);
  if (variable->sizeConstants.empty()) return b.constant(i64, variable->size);
  return b.zeroResize(b.emit(Op::SpecConstant, i32, {}, {variable->sizeConstants.front()}), 64);
}

Value* fitsWithin(Builder& b, Value* offset, Value* bytes, Value* size) {
  Value* isSmallEnough = b.compare(Op::ULessThanEqual, bytes, size);
  return b.bitAnd(isSmallEnough, b.compare(Op::ULessThanEqual, offset, b.subtract(size, bytes)));
}

BoundsTracker::BoundsTracker(Translation& translation) : translation_(translation) {
  translation.reflection.checkedObjects.resize(firstArgumentObject);
  for (size_t index = 0; index < translation.kernel.arguments.size(); ++index)
    numberFor(describeArgument(translation.kernel, index));
  for (Function* function : translation.module.functions()) {
    for (const ir::Argument* argument : std::vector(function->arguments())) {
      if (!argument->type().isPointer()) continue;
      bounds_[argument] = {function->addArgument(i32), function->addArgument(i64),
                           function->addArgument(i64)};
    }
  }
  rewrite(translation.module, [&](Builder& b, Instruction& instruction) -> Value* {
    follow(b, instruction);
    return nullptr;
  });
  for (const Instruction* phi : phis_) connect(*phi);
}

Bounds BoundsTracker::of(Builder& b, const Value* pointer) {
  if (pointsNowhere(pointer)) return unknown(noObject);
  if (isForged(pointer)) return unknown(untracedObject);
  const auto* variable = pointer->as<Variable>();
  if (variable == nullptr) return bounds_.get(pointer);
  return {numberFor(describe(translation_.kernel, *variable)), sizeOfObject(b, variable), b.zero(i64)};
}

void BoundsTracker::follow(Builder& b, Instruction& instruction) {
  if (instruction.op == Op::Call) {
    for (const Value* argument : std::vector<Value*>(instruction.operands())) {
      if (!argument->type().isPointer()) continue;
      const Bounds bounds = of(b, argument);
      for (const auto part : parts) instruction.addOperand(bounds.*part);
    }
  }
  if (instruction.op == Op::Return && instruction.block()->function()->returnType.isPointer())
    leaveForCaller(b, of(b, instruction.operand(0)));
  if (!instruction.type().isPointer() || isForged(&instruction)) return;
  const Bounds derived = derive(b, instruction);
  bounds_[&instruction] = derived;
}

Bounds BoundsTracker::derive(Builder& b, Instruction& pointer) {
  switch (pointer.op) {
    case Op::Alloca: {
      const std::string& name = translation_.locations[pointer.location].variable;
      return {numberFor(describeVariable(translation_.kernel, "private", name)), sizeOfObject(b, &pointer),
              b.zero(i64)};
    }
    case Op::Parameter: {
      if (pointer.literal<ParameterKind>(0) != ParameterKind::Argument) return unknown(untracedObject);
      const uint64_t index = pointer.literals[1];
      return {b.constant(i32, firstArgumentObject + index),
              readParameter(b, i64, ParameterKind::BufferSize, index),
              readParameter(b, i64, ParameterKind::BufferOffset, index)};
    }
    case Op::PtrAdd: {
      Bounds bounds = of(b, pointer.operand(0));
      bounds.offset = advance(b, bounds.offset, pointer.operand(1), pointer.literals[0]);
      return bounds;
    }
    case Op::Select: {
      Bounds bounds = of(b, pointer.operand(1));
      const Bounds other = of(b, pointer.operand(2));
      for (const auto part : parts) bounds.*part = b.select(pointer.operand(0), bounds.*part, other.*part);
      return bounds;
    }
    case Op::Phi: phis_.push_back(&pointer); return {b.phi(i32), b.phi(i64), b.phi(i64)};
    case Op::CastSpace: return of(b, pointer.operand(0));
    case Op::Call: return takeFromCallee(pointer);
    default: throw Error("internal error: the origin of a pointer is unknown");
  }
}

// These two make accesses without a location, which are not checked.
void BoundsTracker::leaveForCaller(Builder b, const Bounds& bounds) {
  b.setLocation(0);
  for (const auto part : parts) {
    const uint64_t bytes = (bounds.*part)->type().bytes();
    b.store(returnSlot(part, bytes), bounds.*part, bytes);
  }
}

Bounds BoundsTracker::takeFromCallee(const Instruction& call) {
  Builder b(call.next());
  b.setLocation(0);
  Bounds bounds = unknown(noObject);
  for (const auto part : parts) {
    const Type type = (bounds.*part)->type();
    bounds.*part = b.load(type, returnSlot(part, type.bytes()), type.bytes());
  }
  return bounds;
}

Value* BoundsTracker::returnSlot(Value* Bounds::* part, uint64_t bytes) {
  Value*& slot = returnSlots_.*part;
  if (slot == nullptr)
    slot = translation_.module.addVariable("returned bounds", Space::Private, bytes, bytes);
  return slot;
}

void BoundsTracker::connect(const Instruction& phi) {
  const Bounds merged = bounds_.get(&phi);
  for (size_t i = 0; i < phi.incomingCount(); ++i) {
    Builder b(phi.incomingBlock(i)->terminator());
    const Bounds incoming = of(b, phi.incomingValue(i));
    for (const auto part : parts)
      (merged.*part)->as(Op::Phi)->addIncoming(incoming.*part, phi.incomingBlock(i));
  }
}

Bounds BoundsTracker::unknown(uint32_t object) const {
  Module& module = translation_.module;
  return {module.constant(i32, object), module.constant(i64, 0), module.constant(i64, 0)};
}

Value* BoundsTracker::numberFor(const std::string& description) {
  std::vector<std::string>& objects = translation_.reflection.checkedObjects;
  const auto [entry, isNew] = numbers_.try_emplace(description, objects.size());
  if (isNew) objects.push_back(description);
  return translation_.module.constant(i32, entry->second);
}

}  // namespace scoria::translator
