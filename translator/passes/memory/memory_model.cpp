#include <algorithm>
#include <spirv/unified1/spirv.hpp11>

#include "translator/passes/memory/access.hpp"
#include "translator/passes/memory/memory.hpp"

namespace scoria::translator {
namespace {

using namespace ir;
using Semantics = spv::MemorySemanticsMask;

constexpr uint64_t globalMemory = literalOf(Semantics::UniformMemory);
constexpr uint64_t localMemory = literalOf(Semantics::WorkgroupMemory);
constexpr uint64_t imageMemory = literalOf(Semantics::ImageMemory);
constexpr uint64_t sequential = literalOf(Semantics::SequentiallyConsistent);
constexpr uint64_t bothWays = literalOf(Semantics::AcquireRelease) | sequential;

struct Order {
  bool acquires = false;
  bool releases = false;

  static Order of(uint64_t semantics) {
    return {(semantics & (literalOf(Semantics::Acquire) | bothWays)) != 0,
            (semantics & (literalOf(Semantics::Release) | bothWays)) != 0};
  }

  /// Vulkan's semantics: an order and storage classes, or neither.
  uint64_t on(uint64_t storage) const {
    if (storage == 0 || (!acquires && !releases)) return 0;
    if (acquires && releases) return storage | literalOf(Semantics::AcquireRelease);
    return storage | (acquires ? literalOf(Semantics::Acquire) : literalOf(Semantics::Release));
  }
};

/// The storage that OpenCL's semantics name. Local memory is always included: ordering it costs nothing more,
/// and programs that name the wrong fence work on other drivers.
uint64_t storageOf(uint64_t semantics) {
  const bool namesGlobal = (semantics & (literalOf(Semantics::CrossWorkgroupMemory) | globalMemory)) != 0;
  return (namesGlobal ? globalMemory : 0) | (semantics & imageMemory) | localMemory;
}

uint64_t fenceScope(uint64_t scope, uint64_t storage) {
  if (scope == literalOf(spv::Scope::Subgroup)) return scope;
  const bool leavesGroup =
      scope != literalOf(spv::Scope::Workgroup) && scope != literalOf(spv::Scope::Invocation);
  return leavesGroup && storage != localMemory ? literalOf(spv::Scope::Device)
                                               : literalOf(spv::Scope::Workgroup);
}

/// These three give the semantics that they leave.
uint64_t convertFence(Instruction& fence) {
  const uint64_t storage = storageOf(fence.literals[1]);
  Order order = Order::of(fence.literals[1]);
  if (order.on(storage) == 0) order = {true, true};  // Some producers give mem_fence no order.
  fence.literals = {fenceScope(fence.literals[0], storage), order.on(storage)};
  return fence.literals[1];
}

uint64_t convertBarrier(Instruction& barrier) {
  const uint64_t storage = storageOf(barrier.literals[2]);
  const uint64_t execution = fenceScope(barrier.literals[0], localMemory);
  const uint64_t memory = fenceScope(barrier.literals[1], storage);
  barrier.literals = {execution, memory == literalOf(spv::Scope::Subgroup) ? execution : memory,
                      Order{true, true}.on(storage)};
  return barrier.literals[2];
}

/// An atomic takes the widest scope of its space: producers give OpenCL 1's global atomics too narrow a one.
uint64_t convertAtomic(Instruction& atomic) {
  if (accessedSpace(atomic) == Space::Private) return 0;
  const bool isLocal = accessedSpace(atomic) == Space::Local;
  const uint64_t scope = isLocal ? literalOf(spv::Scope::Workgroup) : literalOf(spv::Scope::Device);
  const bool compares = atomic.op == Op::AtomicCompareExchange;
  const uint64_t onFailure = compares ? atomic.literals[2] : 0;
  const uint64_t semantics = atomic.literals[1] | onFailure;
  const uint64_t storage = storageOf(semantics) | (isLocal ? 0 : globalMemory);
  // Vulkan has no total order; a full fence before each such operation keeps it behind the one before.
  if ((semantics & sequential) != 0) {
    Builder(&atomic).emit(Op::MemoryBarrier, voidType, {}, {scope, Order{true, true}.on(storage)});
  }
  const Order asked = Order::of(semantics);
  atomic.literals = {
      scope,
      Order{asked.acquires && readsMemory(atomic), asked.releases && writesMemory(atomic)}.on(storage)};
  if (compares) atomic.literals.push_back(Order{Order::of(onFailure).acquires, false}.on(storage));
  return atomic.literals[1];
}

/// The memory scope of a converted instruction that orders shared accesses; the semantics follow it.
uint64_t* orderingScope(Instruction& it) {
  const bool isBarrier = it.op == Op::ControlBarrier;
  if (!isBarrier && it.op != Op::MemoryBarrier && (!isAtomic(it) || accessedSpace(it) == Space::Private))
    return nullptr;
  return it.literals[isBarrier ? 2 : 1] != 0 ? &it.literals[isBarrier ? 1 : 0] : nullptr;
}

/// Vulkan need not pass a write on from a narrow scope to a wider one, so each step of such a chain takes the
/// widest. A barrier within a group ends no chain, since all of the group's work-items execute it.
void widenScopes(Module& module) {
  constexpr uint64_t device = literalOf(spv::Scope::Device), group = literalOf(spv::Scope::Workgroup);
  uint64_t widest = literalOf(spv::Scope::Subgroup);  // A wider scope has a smaller number.
  forEachInstruction(module, [&](Instruction& it) {
    const uint64_t* scope = orderingScope(it);
    if (scope != nullptr && (it.op != Op::ControlBarrier || *scope == device))
      widest = std::min(widest, *scope);
  });
  forEachInstruction(module, [&](Instruction& it) {
    uint64_t* scope = orderingScope(it);
    if (scope == nullptr) return;
    const bool isOnlyLocal = (scope[1] & (globalMemory | imageMemory)) == 0;
    *scope = std::min(*scope, isOnlyLocal ? std::max(widest, group) : widest);
  });
}

}  // namespace

void applyMemoryModel(Translation& translation) {
  uint64_t ordered = 0;
  forEachInstruction(translation.module, [&](Instruction& instruction) {
    if (instruction.op == Op::MemoryBarrier) ordered |= convertFence(instruction);
    if (instruction.op == Op::ControlBarrier) ordered |= convertBarrier(instruction);
    if (isAtomic(instruction)) ordered |= convertAtomic(instruction);
  });
  widenScopes(translation.module);
  forEachInstruction(translation.module, [&](Instruction& access) {
    if (!isAccess(access) || isAtomic(access) || access.has(Flag::ReadOnly)) return;
    const Space space = accessedSpace(access);
    if (space != Space::Local && space != Space::Global) return;
    // Programs poll volatile memory for what other work-items write.
    const bool isOrdered = (ordered & (space == Space::Local ? localMemory : globalMemory)) != 0;
    access.set(Flag::Coherent, isOrdered || access.has(Flag::Volatile));
  });
}

}  // namespace scoria::translator
