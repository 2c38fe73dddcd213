#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "translator/frontend/clc/address_space.hpp"
#include "translator/frontend/clc/builtin_call.hpp"
#include "translator/frontend/clc/error.hpp"

namespace scoria::clc {
namespace {

using llvm::AtomicRMWInst;
using llvm::StringRef;
using llvm::Value;
using namespace spv;

// OpenCL C's numbers.
enum Order : uint32_t { relaxed = 0, acquire = 2, release, acquireRelease, sequential };
enum Fence : uint32_t { localFence = 1, globalFence = 2, imageFence = 4 };

const uint32_t bufferMemory = MemorySemanticsWorkgroupMemoryMask | MemorySemanticsCrossWorkgroupMemoryMask;

/// Folds to a constant once the index is one.
Value* lookUp(Builder& b, Value* index, llvm::ArrayRef<uint32_t> table) {
  Value* result = b.getInt32(table[0]);
  for (uint32_t i = 1; i < table.size(); ++i) {
    result = b.CreateSelect(b.CreateICmpEQ(index, b.getInt32(i)), b.getInt32(table[i]), result);
  }
  return result;
}

Value* scopeOf(Builder& b, Value* scope) {
  return lookUp(b, scope, {ScopeInvocation, ScopeWorkgroup, ScopeDevice, ScopeCrossDevice, ScopeSubgroup});
}

/// The semantics that order `memory`; none for the relaxed order.
Value* semanticsOf(Builder& b, Value* order, Value* memory) {
  Value* bits = lookUp(b, order,
                       {0, MemorySemanticsAcquireMask, MemorySemanticsAcquireMask, MemorySemanticsReleaseMask,
                        MemorySemanticsAcquireReleaseMask, MemorySemanticsSequentiallyConsistentMask});
  return b.CreateSelect(b.CreateIsNull(bits), bits, b.CreateOr(bits, memory));
}

Value* memoryOf(Builder& b, Value* fences) {
  return b.CreateOr(b.CreateShl(b.CreateAnd(fences, localFence | globalFence), 8),
                    b.CreateShl(b.CreateAnd(fences, imageFence), 9));
}

Value* memoryBarrier(Builder& b, Value* fences, Value* order, Value* scope) {
  return emit(b, {OpMemoryBarrier,
                  b.getVoidTy(),
                  {scope, semanticsOf(b, order, memoryOf(b, fences))},
                  Effects::Ordering});
}

/// One atomic object, and how accesses to it are ordered.
struct Access {
  Builder& b;
  Value* pointer;
  llvm::Type* type;
  Value* order;
  Value* scope;
  Value* failureOrder = order;

  Value* apply(Op op, llvm::ArrayRef<Value*> rest, Capability capability = CapabilityKernel) const {
    Operands operands = {{pointer, type}, scope, semanticsOf(b, order, b.getInt32(bufferMemory))};
    operands.append(rest.begin(), rest.end());
    if (capability == CapabilityKernel && type->getPrimitiveSizeInBits() == 64)
      capability = CapabilityInt64Atomics;
    const Effects effects = order == b.getInt32(relaxed) ? Effects::Any : Effects::Ordering;
    return emit(b, {op, op == OpAtomicStore ? b.getVoidTy() : type, operands, effects, capability});
  }

  /// Returns the old value and whether it was replaced. SPIR-V compares integers only.
  std::pair<Value*, Value*> compareExchange(Value* expected, Value* desired) const {
    Access bits = *this;
    bits.type = b.getIntNTy(type->isPointerTy() ? 64 : type->getScalarSizeInBits());
    Value* comparator = b.CreateBitOrPointerCast(expected, bits.type);
    Value* old =
        bits.apply(OpAtomicCompareExchange, {semanticsOf(b, failureOrder, b.getInt32(bufferMemory)),
                                             b.CreateBitOrPointerCast(desired, bits.type), comparator});
    return {b.CreateBitOrPointerCast(old, type), b.CreateICmpEQ(old, comparator)};
  }
};

struct Update {
  llvm::StringLiteral name;
  Op whenSigned;
  Op whenUnsigned = whenSigned;
  Op whenFloat = whenSigned;
};

constexpr Update updates[] = {{"add", OpAtomicIAdd, OpAtomicIAdd, OpAtomicFAddEXT},
                              {"sub", OpAtomicISub, OpAtomicISub, OpAtomicFAddEXT},
                              {"min", OpAtomicSMin, OpAtomicUMin, OpAtomicFMinEXT},
                              {"max", OpAtomicSMax, OpAtomicUMax, OpAtomicFMaxEXT},
                              {"and", OpAtomicAnd},
                              {"or", OpAtomicOr},
                              {"xor", OpAtomicXor},
                              {"xchg", OpAtomicExchange},
                              {"exchange", OpAtomicExchange},
                              {"store", OpAtomicStore}};

Value* update(const Access& access, StringRef name, bool isSigned, Value* value) {
  const Update* row = findRow(updates, name);
  if (row == nullptr) return nullptr;
  if (!access.type->isFloatingPointTy())
    return access.apply(isSigned ? row->whenSigned : row->whenUnsigned, value);
  if (row->whenFloat == row->whenSigned) return access.apply(row->whenFloat, value);
  constexpr Capability capabilities[][3] = {
      {CapabilityAtomicFloat16MinMaxEXT, CapabilityAtomicFloat32MinMaxEXT, CapabilityAtomicFloat64MinMaxEXT},
      {CapabilityAtomicFloat16AddEXT, CapabilityAtomicFloat32AddEXT, CapabilityAtomicFloat64AddEXT}};
  return access.apply(
      row->whenFloat, name == "sub" ? access.b.CreateFNeg(value) : value,
      capabilities[row->whenFloat == OpAtomicFAddEXT][access.type->getScalarSizeInBits() / 32]);
}

Value* widestScope(Builder& b, Value* pointer) {
  return b.getInt32(pointer->getType()->getPointerAddressSpace() == localSpace ? ScopeWorkgroup
                                                                               : ScopeDevice);
}

/// The atomic_ and atom_ functions of OpenCL C 1.x, which order nothing.
Value* lowerLegacy(const BuiltinCall& call, StringRef name) {
  const auto& args = call.args;
  const Access access = {call.b, args[0], call.pointee, call.b.getInt32(relaxed),
                         widestScope(call.b, args[0])};
  if (name == "inc" && args.size() == 1) return access.apply(OpAtomicIIncrement, {});
  if (name == "dec" && args.size() == 1) return access.apply(OpAtomicIDecrement, {});
  if (name == "cmpxchg" && args.size() == 3) return access.compareExchange(args[1], args[2]).first;
  return args.size() == 2 ? update(access, name, call.isSigned, args[1]) : nullptr;
}

/// The expected value is written only on failure: after success, others may own its memory.
Value* compareExchangeThrough(const Access& access, Value* expected, Value* desired) {
  Builder& b = access.b;
  const auto [old, replaced] = access.compareExchange(b.CreateLoad(access.type, expected), desired);
  Builder(llvm::SplitBlockAndInsertIfElse(replaced, b.GetInsertPoint(), false)).CreateStore(old, expected);
  return replaced;
}

Value* lowerC11(const BuiltinCall& call, StringRef name) {
  Builder& b = call.b;
  if (name == "init" && call.args.size() == 2) return b.CreateStore(call.args[1], call.args[0]);
  const bool isExplicit = name.consume_back("_explicit");
  const bool compares = name.starts_with("compare_exchange_");
  const size_t values = compares ? 3 : name == "load" || name.starts_with("flag_") ? 1 : 2;
  const size_t orders = !isExplicit ? 0 : compares ? 2 : 1;
  if (call.args.size() < values + orders) return nullptr;
  Access access = {
      b, call.args[0], call.pointee, isExplicit ? call.args[values] : b.getInt32(sequential),
      call.args.size() > values + orders ? scopeOf(b, call.args.back()) : widestScope(b, call.args[0])};
  if (orders == 2) access.failureOrder = call.args[values + 1];

  if (compares) return compareExchangeThrough(access, call.args[1], call.args[2]);
  if (name == "load") return access.apply(OpAtomicLoad, {});
  if (name == "flag_clear") return access.apply(OpAtomicStore, b.getInt32(0));
  if (name == "flag_test_and_set") return b.CreateIsNotNull(access.apply(OpAtomicExchange, b.getInt32(1)));
  name.consume_front("fetch_");
  return values == 2 ? update(access, name, call.isSigned, call.args[1]) : nullptr;
}

}  // namespace

Value* lowerAtomic(const BuiltinCall& call) {
  StringRef name = call.name;
  if (call.pointee == nullptr || !(name.consume_front("atomic_") || name.consume_front("atom_")))
    return nullptr;
  return call.parameters.contains("_Atomic") ? lowerC11(call, name) : lowerLegacy(call, name);
}

Value* lowerFence(const BuiltinCall& call) {
  Builder& b = call.b;
  if (call.args.empty()) return nullptr;
  Value* fences = call.args[0];
  const bool subgroup = call.name == "sub_group_barrier";
  if (subgroup || call.name == "work_group_barrier" || call.is("barrier", 1)) {
    Value* group = b.getInt32(subgroup ? ScopeSubgroup : ScopeWorkgroup);
    const Operands operands = {group, call.args.size() > 1 ? scopeOf(b, call.args[1]) : group,
                               semanticsOf(b, b.getInt32(acquireRelease), memoryOf(b, fences))};
    return emit(b, {OpControlBarrier, call.result, operands, Effects::Ordering});
  }
  if (call.is("atomic_work_item_fence", 3))
    return memoryBarrier(b, fences, call.args[1], scopeOf(b, call.args[2]));
  const Order order = call.is("mem_fence", 1)         ? acquireRelease
                      : call.is("read_mem_fence", 1)  ? acquire
                      : call.is("write_mem_fence", 1) ? release
                                                      : relaxed;
  if (order == relaxed) return nullptr;
  // OpenCL C 1.x has no other fence, so its programs use these between work-groups too.
  Value* scope = b.CreateSelect(b.CreateIsNull(b.CreateAnd(fences, globalFence)), b.getInt32(ScopeWorkgroup),
                                b.getInt32(ScopeDevice));
  return memoryBarrier(b, fences, b.getInt32(order), scope);
}

Value* lowerAtomicInstruction(Builder& b, llvm::Instruction& instruction) {
  const auto orderOf = [&](llvm::AtomicOrdering order) {
    return b.getInt32(static_cast<uint32_t>(llvm::toCABI(order)));
  };
  const auto access = [&](auto* atomic, llvm::Type* type, llvm::AtomicOrdering order) {
    return Access{b, atomic->getPointerOperand(), type, orderOf(order),
                  widestScope(b, atomic->getPointerOperand())};
  };
  if (auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
    return memoryBarrier(b, b.getInt32(localFence | globalFence), orderOf(fence->getOrdering()),
                         b.getInt32(ScopeDevice));
  }
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    return access(load, load->getType(), load->getOrdering()).apply(OpAtomicLoad, {});
  }
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    Value* value = store->getValueOperand();
    return access(store, value->getType(), store->getOrdering()).apply(OpAtomicStore, value);
  }
  if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    Access object = access(exchange, exchange->getCompareOperand()->getType(), exchange->getMergedOrdering());
    object.failureOrder = orderOf(exchange->getFailureOrdering());
    const auto [old, replaced] =
        object.compareExchange(exchange->getCompareOperand(), exchange->getNewValOperand());
    return b.CreateInsertValue(b.CreateInsertValue(llvm::PoisonValue::get(exchange->getType()), old, 0),
                               replaced, 1);
  }
  auto* change = llvm::cast<AtomicRMWInst>(&instruction);
  const StringRef name = AtomicRMWInst::getOperationName(change->getOperation());
  Value* old = update(access(change, change->getType(), change->getOrdering()), name.ltrim("uf"),
                      !name.starts_with("u"), change->getValOperand());
  if (old == nullptr) throw Error("the atomic operation '" + name.str() + "' is not supported");
  return old;
}

}  // namespace scoria::clc
