#include "translator/passes/check/address_tests.hpp"

#include <algorithm>
#include <cstddef>

#include "translator/fault_buffer.hpp"
#include "translator/passes/check/bounds.hpp"
#include "translator/passes/interface/parameter.hpp"
#include "translator/passes/memory/regions.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// A binary search for the last range that starts at the address or below it.
Value* isInValidRange(Builder& b, Value* address, Value* bytes) {
  Value* buffer = readParameter(b, Type::pointer(Space::Global), ParameterKind::FaultBuffer);
  const auto read = [&](Type type, Value* record, int64_t member) {
    return b.load(type, b.pointerOffset(record, member), type.bytes());
  };
  Value* ranges = b.pointerAdd(buffer, read(i32, buffer, offsetof(FaultHeader, rangesOffset)), 1);
  const auto readRange = [&](Value* index, int64_t member) {
    return read(i64, b.pointerAdd(ranges, index, sizeof(ValidRange)), member);
  };
  Value* all = b.construct({b.zero(i32), read(i32, buffer, offsetof(FaultHeader, rangeCount))});
  Value* found = b.doWhile(all, [&](Value* candidates) {
    Value* first = b.extract(candidates, 0);
    Value* count = b.extract(candidates, 1);
    Value* half = b.shiftRight(count, 1);
    Value* middle = b.add(first, half);
    first =
        b.select(b.unsignedLess(address, readRange(middle, offsetof(ValidRange, address))), first, middle);
    count = b.subtract(count, half);
    return Builder::Iteration{b.construct({first, count}), b.compareWith(Op::UGreaterThan, count, 1)};
  });
  Value* index = b.extract(found, 0);
  Value* offset = b.subtract(address, readRange(index, offsetof(ValidRange, address)));
  return fitsWithin(b, offset, bytes, readRange(index, offsetof(ValidRange, size)));
}

}  // namespace

AddressTests::AddressTests(Module& module, const PointerFlow& flow) : module_(module) {
  std::vector<Value*> escaping;
  forEachInstruction(module, [&](const Instruction& user) {
    if (user.op != Op::Store && user.op != Op::PtrToInt) return;
    if (user.operands().back()->type().isPointer()) escaping.push_back(user.operands().back());
  });
  const ValueMap<bool> escapes = flow.reach(std::move(escaping), PointerFlow::Direction::ToSources);
  for (Value* pointer : flow.pointers()) {
    if (escapes.get(pointer) && isObject(pointer) && isArraySpace(pointer->type().space))
      escaped_.push_back(pointer);
  }
}

Value* AddressTests::isValid(Builder& b, Value* pointer, Value* bytes) {
  Function*& test = tests_[pointer->type().space];
  if (test == nullptr) {
    test = module_.addFunction("is valid", boolean);
    test->addArgument(i64);
    test->addArgument(i64);
  }
  return b.call(test, {b.bitcast(pointer, i64), bytes});
}

bool AddressTests::needValidRanges() const {
  return std::ranges::any_of(tests_, [](const auto& entry) { return !isArraySpace(entry.first); });
}

void AddressTests::finish() {
  for (const auto& [space, test] : tests_) define(*test, space);
}

void AddressTests::define(Function& test, Space space) {
  Builder b(test.addBlock());
  Value* address = test.arguments()[0];
  Value* bytes = test.arguments()[1];
  Value* isValid = isArraySpace(space) ? b.zero(boolean) : isInValidRange(b, address, bytes);
  for (Value*& object : escaped_) {
    if (space != Space::Generic && space != object->type().space) continue;
    if (Instruction* allocation = object->as(Op::Alloca)) {
      object =
          module_.addVariable("escaped", Space::Private, allocation->literals[0], allocation->literals[1]);
      allocation->replaceWith(object);
    }
    Value* offset = b.subtract(address, b.bitcast(object, i64));
    isValid = b.bitOr(isValid, fitsWithin(b, offset, bytes, sizeOfObject(b, object)));
  }
  b.emit(Op::Return, voidType, {isValid});
}

}  // namespace scoria::translator
