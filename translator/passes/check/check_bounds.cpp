#include <cstddef>
#include <map>
#include <spirv/unified1/spirv.hpp11>
#include <tuple>

#include "translator/fault_buffer.hpp"
#include "translator/passes/check/address_tests.hpp"
#include "translator/passes/check/bounds.hpp"
#include "translator/passes/check/check.hpp"
#include "translator/passes/interface/parameter.hpp"
#include "translator/passes/memory/access.hpp"

namespace scoria::translator {
namespace {

using namespace ir;
using Kind = CheckedAccess::Kind;

/// The memory that an access reaches through one of its operands.
struct Reach {
  size_t operand;
  Kind kind;
  Bounds bounds;
  bool mayBeUntraced;
};

struct Site {
  Instruction* access;
  std::vector<Reach> reaches;
};

/// The printf buffer and the library's tables.
bool belongsToDriver(const Value* pointer) {
  if (const auto* variable = pointer->as<Variable>()) return variable->isLibraryTable;
  const Instruction* parameter = pointer->as(Op::Parameter);
  return parameter != nullptr && parameter->literal<ParameterKind>(0) != ParameterKind::Argument;
}

ValueMap<bool> derivedFrom(const PointerFlow& flow, bool (*isOrigin)(const Value*)) {
  std::vector<Value*> origins;
  std::ranges::copy_if(flow.pointers(), std::back_inserter(origins), isOrigin);
  return flow.reach(std::move(origins), PointerFlow::Direction::ToReceivers);
}

/// A test ends the entry block, and the Allocas must stay in it.
void hoistAllocas(const Function& function) {
  Block* entry = function.entry();
  for (Instruction* instruction : *entry) {
    if (instruction->op == Op::Alloca && instruction != entry->first())
      instruction->moveTo(entry, entry->first());
  }
}

Value* bytesOf(Builder& b, const Instruction& access) {
  if (access.op != Op::MemCopy) return b.constant(i64, accessedType(access).bytes());
  return b.zeroResize(access.operand(2), 64);
}

/// What a MemCopy would do if its source were all zeros.
Value* clearTarget(Builder& b, const Instruction& copy, Value* bytes) {
  const auto* known = bytes->as<Constant>();
  const uint64_t piece = known != nullptr ? alignmentAt(copy.literals[0] | 4, known->bits()) : 1;
  b.countedLoop(b.zero(i64), b.shiftRight(bytes, exponentOf(piece)), b.constant(i64, 1), [&](Value* index) {
    Value* zero = b.zero(Type::integer(8 * static_cast<unsigned>(piece)));
    storeLike(b, copy, b.pointerAdd(copy.operand(0), index, piece), zero, piece);
  });
  return nullptr;
}

bool surelyFits(const Bounds& bounds, const Value* accessed) {
  const auto* offset = bounds.offset->as<Constant>();
  const auto* size = bounds.size->as<Constant>();
  const auto* bytes = accessed->as<Constant>();
  return offset != nullptr && size != nullptr && bytes != nullptr && bytes->bits() <= size->bits() &&
         offset->bits() <= size->bits() - bytes->bits();
}

/// void record(i32 index of the FaultRecord, i32 object, i64 offset, i64 bytes, i64 size of the object)
Function* defineRecorder(Module& module) {
  Function* function = module.addFunction("record fault", voidType);
  Builder b(function->addBlock());
  Value* buffer = readParameter(b, Type::pointer(Space::Global), ParameterKind::FaultBuffer);
  Value* record = b.pointerAdd(b.pointerOffset(buffer, sizeof(FaultHeader)), function->addArgument(i32),
                               sizeof(FaultRecord));
  const auto write = [&](size_t member, Value* value) {
    b.store(b.pointerOffset(record, static_cast<int64_t>(member)), value, value->type().bytes());
  };
  static_assert(offsetof(FaultRecord, count) == 0);
  constexpr uint64_t scope = literalOf(spv::Scope::Device);
  b.ifThen(b.compareWith(Op::ULessThan, b.emit(Op::AtomicLoad, i32, {record}, {scope, 0}), mostCountedFaults),
           [&] {
             Value* earlier = b.emit(Op::AtomicIAdd, i32, {record, b.constant(i32, 1)}, {scope, 0});
             b.ifThen(b.compareWith(Op::IEqual, earlier, 0), [&] {
               write(offsetof(FaultRecord, object), function->addArgument(i32));
               write(offsetof(FaultRecord, offset), function->addArgument(i64));
               write(offsetof(FaultRecord, bytes), function->addArgument(i64));
               write(offsetof(FaultRecord, objectSize), function->addArgument(i64));
               for (uint64_t axis = 0; axis < 3; ++axis) {
                 Value* id = b.emit(Op::Input, i32, {}, {literalOf(spv::BuiltIn::GlobalInvocationId), axis});
                 Value* first = readParameter(b, i64, ParameterKind::FirstGlobalId, axis);
                 write(offsetof(FaultRecord, workItem) + axis * sizeof(uint64_t),
                       b.add(first, b.zeroResize(id, 64)));
               }
             });
           });
  b.emit(Op::Return, voidType);
  return function;
}

class BoundsChecker {
 public:
  explicit BoundsChecker(Translation& translation)
      : translation_(translation), flow_(translation.module), addresses_(translation.module, flow_) {}

  void run() {
    const std::vector<Site> sites = findSites();
    if (sites.empty()) return;
    for (const Function* function : translation_.module.functions()) hoistAllocas(*function);
    recorder_ = defineRecorder(translation_.module);
    for (const Site& site : sites) guard(site);
    addresses_.finish();
    // This makes the host list them, even if a later pass finds out where every pointer comes from.
    translation_.reflection.untrackedAccess.reads |= addresses_.needValidRanges();
  }

 private:
  std::vector<Site> findSites() {
    const ValueMap<bool> isDrivers = derivedFrom(flow_, belongsToDriver);
    const ValueMap<bool> mayBeUntraced = derivedFrom(flow_, isForged);
    BoundsTracker tracker(translation_);
    std::vector<Site> sites;
    forEachInstruction(translation_.module, [&](Instruction& access) {
      // The built-in library's code has no location.
      if ((!isAccess(access) && access.op != Op::MemCopy) || access.location == 0) return;
      Builder b(&access);
      Site site{&access};
      const auto add = [&](size_t operand, Kind kind) {
        const Value* pointer = access.operand(operand);
        if (isDrivers.get(pointer)) return;
        const Bounds bounds = tracker.of(b, pointer);
        if (!surelyFits(bounds, bytesOf(b, access)))
          site.reaches.push_back({operand, kind, bounds, mayBeUntraced.get(pointer)});
      };
      if (access.op == Op::MemCopy) add(1, Kind::Read);
      add(0, isAtomic(access) ? Kind::Atomic : access.op == Op::Load ? Kind::Read : Kind::Write);
      if (!site.reaches.empty()) sites.push_back(std::move(site));
    });
    return sites;
  }

  void guard(const Site& site) {
    Instruction& access = *site.access;
    Builder b(&access);
    Value* bytes = bytesOf(b, access);
    const auto carryOut = [&] { return b.emitLike(access, access.type(), access.operands()); };
    const Reach& first = site.reaches.front();
    Value* firstFits = isInside(b, access, first, bytes);
    // Only a copy has a second reach, which is its target.
    const auto unlessTargetStrays = [&](const auto& write) -> Value* {
      if (site.reaches.size() == 1) return write();
      const Reach& target = site.reaches.back();
      return b.ifElse(isInside(b, access, target, bytes), write,
                      [&] { return record(b, access, target, bytes); });
    };
    access.replaceWith(b.ifElse(
        firstFits, [&] { return unlessTargetStrays(carryOut); },
        [&]() -> Value* {
          record(b, access, first, bytes);
          if (first.operand != 0) unlessTargetStrays([&] { return clearTarget(b, access, bytes); });
          return access.type().isVoid() ? nullptr : b.zero(access.type());
        }));
  }

  static Value* isUntracedNow(Builder& b, const Reach& reach) {
    return b.compareWith(Op::IEqual, reach.bounds.object, untracedObject);
  }

  Value* isInside(Builder& b, const Instruction& access, const Reach& reach, Value* bytes) {
    const auto traced = [&] { return fitsWithin(b, reach.bounds.offset, bytes, reach.bounds.size); };
    const auto untraced = [&] { return addresses_.isValid(b, access.operand(reach.operand), bytes); };
    Value* fits = reach.mayBeUntraced ? b.ifElse(isUntracedNow(b, reach), untraced, traced) : traced();
    return access.op == Op::MemCopy ? b.bitOr(fits, b.compareWith(Op::IEqual, bytes, 0)) : fits;
  }

  Value* record(Builder& b, const Instruction& access, const Reach& reach, Value* bytes) {
    Value* offset = reach.bounds.offset;
    if (reach.mayBeUntraced) {
      Value* address = b.bitcast(access.operand(reach.operand), i64);
      offset = b.select(isUntracedNow(b, reach), address, offset);
    }
    return b.call(recorder_, {b.constant(i32, recordFor(access, reach)), reach.bounds.object, offset, bytes,
                              reach.bounds.size});
  }

  /// The copies that inlining has made of an access share a record, unless they are known to differ in
  /// object.
  size_t recordFor(const Instruction& access, const Reach& reach) {
    std::vector<CheckedAccess>& accesses = translation_.reflection.checkedAccesses;
    const auto [entry, isNew] = records_.try_emplace(
        {access.location, reach.kind, reach.bounds.object->as<Constant>()}, accesses.size());
    if (isNew) accesses.push_back({reach.kind, translation_.locations[access.location]});
    return entry->second;
  }

  Translation& translation_;
  const PointerFlow flow_;
  AddressTests addresses_;
  Function* recorder_ = nullptr;
  std::map<std::tuple<uint32_t, Kind, const Constant*>, size_t> records_;
};

}  // namespace

void checkBounds(Translation& translation) {
  if (translation.options.checksBounds) BoundsChecker(translation).run();
}

}  // namespace scoria::translator
