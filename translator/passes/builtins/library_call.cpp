#include "translator/passes/builtins/library_call.hpp"

#include <string>

#include "translator/passes/builtins/library.hpp"

namespace scoria::translator::builtins {
namespace {

/// A call for each lane, once inlined, may come to this many instructions; beyond that a loop makes the
/// calls.
constexpr size_t unrolledBudget = 1200;

/// The lanes of a vector in private memory, so that a loop can index them.
class LaneArray {
 public:
  LaneArray(Emitter& e, Type type)
      : e_(e), type_(type), memory_(type.isVoid() ? nullptr : e.allocate(type.bytes(), type.laneBytes())) {}

  Value* load(Value* lane) { return e_.load(type_.scalar(), at(lane), type_.laneBytes()); }
  void store(Value* lane, Value* value) { e_.store(at(lane), value, type_.laneBytes()); }

  void storeAll(Value* vector) {
    for (unsigned lane = 0; lane < type_.lanes; ++lane)
      store(e_.constant(ir::i32, lane), e_.extract(vector, lane));
  }
  Value* loadAll() {
    std::vector<Value*> lanes(type_.lanes);
    for (unsigned lane = 0; lane < type_.lanes; ++lane) lanes[lane] = load(e_.constant(ir::i32, lane));
    return e_.construct(lanes);
  }

 private:
  Value* at(Value* lane) { return e_.pointerAdd(memory_, lane, type_.laneBytes()); }

  Emitter& e_;
  Type type_;
  Value* memory_;
};

Results callOnce(Emitter& e, ir::Function* function, Type stored, std::vector<Value*> arguments) {
  if (stored.isVoid()) return {e.call(function, arguments)};
  arguments.push_back(e.allocate(stored.laneBytes(), stored.laneBytes()));
  Value* returned = e.call(function, arguments);
  return {returned, e.load(stored.scalar(), arguments.back(), stored.laneBytes())};
}

Results callUnrolled(Emitter& e, ir::Function* function, Type stored, List<Value*> arguments) {
  std::vector<Value*> returnedLanes;
  std::vector<Value*> storedLanes;
  for (unsigned lane = 0; lane < arguments[0]->type().lanes; ++lane) {
    std::vector<Value*> scalars;
    for (Value* argument : arguments) scalars.push_back(e.extract(argument, lane));
    const Results results = callOnce(e, function, stored, scalars);
    returnedLanes.push_back(results.returned);
    storedLanes.push_back(results.stored);
  }
  return {e.construct(returnedLanes), stored.isVoid() ? nullptr : e.construct(storedLanes)};
}

Results callInLoop(Emitter& e, ir::Function* function, Type returned, Type stored, List<Value*> arguments) {
  std::vector<LaneArray> inputs;
  for (Value* argument : arguments) inputs.emplace_back(e, argument->type()).storeAll(argument);
  LaneArray returnedLanes(e, returned);
  LaneArray storedLanes(e, stored);
  e.doWhile(e.zero(ir::i32), [&](Value* lane) {
    e.block()->loopHint.kind = ir::LoopHint::Kind::DontUnroll;
    std::vector<Value*> scalars;
    for (LaneArray& input : inputs) scalars.push_back(input.load(lane));
    const Results results = callOnce(e, function, stored, scalars);
    returnedLanes.store(lane, results.returned);
    if (results.stored != nullptr) storedLanes.store(lane, results.stored);
    Value* next = e.binaryWith(Op::IAdd, lane, 1);
    return Emitter::Iteration{next, e.compareWith(Op::ULessThan, next, returned.lanes)};
  });
  return {returnedLanes.loadAll(), stored.isVoid() ? nullptr : storedLanes.loadAll()};
}

}  // namespace

Results callLibrary(Emitter& e, std::string_view name, Type returned, Type stored, List<Value*> arguments) {
  const Library::Entry entry =
      e.library.link(std::string(name) + "_f" + std::to_string(arguments[0]->type().bits));
  if (!returned.isVector() || entry.size * returned.lanes <= unrolledBudget) {
    return callUnrolled(e, entry.function, stored, arguments);
  }
  return callInLoop(e, entry.function, returned, stored, arguments);
}

}  // namespace scoria::translator::builtins
