#include "translator/passes/image/handles.hpp"
#include "translator/passes/interface/interface.hpp"
#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

Value* readValue(Builder& b, Type type, unsigned index) {
  if (type.isBool())
    return b.notEqual(readValue(b, i8.withLanes(type.lanes), index), b.zero(i8.withLanes(type.lanes)));
  const Type word = type.bits == 64 ? i64 : i32;
  std::vector<Value*> lanes;
  for (unsigned at = 0; at < type.bytes(); at += type.laneBytes()) {
    const unsigned within = at % word.bytes();
    Value* holder = readParameter(b, word, ParameterKind::Argument, index, at - within);
    lanes.push_back(b.extractBytes(holder, within, type.scalar()));
  }
  return b.construct(lanes);
}

Value* copyAggregate(Builder& b, uint64_t size, unsigned index) {
  const uint64_t padded = roundUp(size, 4);
  const uint64_t alignment = alignmentAt(argumentAlignment, padded);
  Value* object = b.allocate(padded, alignment);
  for (uint64_t at = 0; at < padded; at += 4) {
    Value* word = readParameter(b, i32, ParameterKind::Argument, index, at);
    b.store(b.pointerOffset(object, static_cast<int64_t>(at)), word, alignmentAt(alignment, at));
  }
  return object;
}

Value* declareLocal(Module& module, unsigned index, uint32_t sizeConstant) {
  Variable* variable =
      module.addVariable("argument." + std::to_string(index), Space::Local, 0, argumentAlignment);
  variable->sizeConstants = {sizeConstant};
  return variable;
}

}  // namespace

void lowerArguments(Translation& translation) {
  Function& kernel = *translation.module.kernel();
  Builder b(kernel.entry()->first());
  uint32_t nextSizeConstant = firstLocalSizeConstant;
  for (ir::Argument* argument : kernel.arguments()) {
    const Type type = argument->type();
    const unsigned index = argument->index();
    const bool isLocal = type == Type::pointer(Space::Local);
    const uint32_t sizeConstant = isLocal ? nextSizeConstant++ : 0;
    if (argument->uses().empty()) continue;
    const ArgumentKind kind = translation.kernel.arguments.at(index).kind;
    if (kind == ArgumentKind::Image || kind == ArgumentKind::Sampler) {
      argument->replaceAllUsesWith(
          b.constant(type, kind == ArgumentKind::Image ? index : literalSamplerCount + index));
    } else if (isLocal) {
      argument->replaceAllUsesWith(declareLocal(translation.module, index, sizeConstant));
    } else if (type == Type::pointer(Space::Private)) {
      argument->replaceAllUsesWith(copyAggregate(b, translation.kernel.arguments.at(index).size, index));
    } else if (type.isPointer()) {
      Value* pointer = readParameter(b, type, ParameterKind::Argument, index);
      pointer->as<Instruction>()->set(Flag::Unaligned, translation.key.unalignedBuffers);
      argument->replaceAllUsesWith(pointer);
    } else {
      argument->replaceAllUsesWith(readValue(b, type, index));
    }
  }
  kernel.dropArguments();
}

}  // namespace scoria::translator
