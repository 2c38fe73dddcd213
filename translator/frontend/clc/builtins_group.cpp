#include "translator/frontend/clc/builtin_call.hpp"

namespace scoria::clc {
namespace {

using llvm::StringRef;
using llvm::Value;
using namespace spv;

struct WorkItemValue {
  llvm::StringLiteral name;
  BuiltIn variable;
  std::optional<uint64_t> beyondLastAxis;  ///< Present for those that take an axis.
  Capability capability = CapabilityKernel;
};

constexpr WorkItemValue workItemValues[] = {
    {"get_global_id", BuiltInGlobalInvocationId, 0},
    {"get_local_id", BuiltInLocalInvocationId, 0},
    {"get_group_id", BuiltInWorkgroupId, 0},
    {"get_global_offset", BuiltInGlobalOffset, 0},
    {"get_global_size", BuiltInGlobalSize, 1},
    {"get_local_size", BuiltInWorkgroupSize, 1},
    {"get_enqueued_local_size", BuiltInEnqueuedWorkgroupSize, 1},
    {"get_num_groups", BuiltInNumWorkgroups, 1},
    {"get_work_dim", BuiltInWorkDim},
    {"get_global_linear_id", BuiltInGlobalLinearId},
    {"get_local_linear_id", BuiltInLocalInvocationIndex},
    {"get_sub_group_size", BuiltInSubgroupSize},
    {"get_max_sub_group_size", BuiltInSubgroupMaxSize},
    {"get_num_sub_groups", BuiltInNumSubgroups},
    {"get_enqueued_num_sub_groups", BuiltInNumEnqueuedSubgroups},
    {"get_sub_group_id", BuiltInSubgroupId},
    {"get_sub_group_local_id", BuiltInSubgroupLocalInvocationId},
    {"get_sub_group_eq_mask", BuiltInSubgroupEqMask, {}, CapabilityGroupNonUniformBallot},
    {"get_sub_group_ge_mask", BuiltInSubgroupGeMask, {}, CapabilityGroupNonUniformBallot},
    {"get_sub_group_gt_mask", BuiltInSubgroupGtMask, {}, CapabilityGroupNonUniformBallot},
    {"get_sub_group_le_mask", BuiltInSubgroupLeMask, {}, CapabilityGroupNonUniformBallot},
    {"get_sub_group_lt_mask", BuiltInSubgroupLtMask, {}, CapabilityGroupNonUniformBallot}};

/// Where SPIR-V has a bool for OpenCL C's int.
enum Booleans : uint8_t { noBool = 0, takesBool = 1, givesBool = 2, bothBool = 3 };

/// Names are without "work_group_" or "sub_group_".
struct GroupFunction {
  llvm::StringLiteral name;
  unsigned arguments;
  Op op;
  Capability capability;
  Booleans booleans = noBool;
  std::optional<GroupOperation> operation;
};

constexpr Capability ballot = CapabilityGroupNonUniformBallot;
constexpr Capability vote = CapabilityGroupNonUniformVote;

constexpr GroupFunction groupFunctions[] = {
    {"all", 1, OpGroupAll, CapabilityGroups, bothBool},
    {"any", 1, OpGroupAny, CapabilityGroups, bothBool},
    {"broadcast", 2, OpGroupBroadcast, CapabilityGroups},
    {"elect", 0, OpGroupNonUniformElect, CapabilityGroupNonUniform, givesBool},
    {"non_uniform_all", 1, OpGroupNonUniformAll, vote, bothBool},
    {"non_uniform_any", 1, OpGroupNonUniformAny, vote, bothBool},
    {"non_uniform_all_equal", 1, OpGroupNonUniformAllEqual, vote, givesBool},
    // OpGroupNonUniformBroadcast takes only a constant lane before SPIR-V 1.5.
    {"non_uniform_broadcast", 2, OpGroupNonUniformShuffle, CapabilityGroupNonUniformShuffle},
    {"broadcast_first", 1, OpGroupNonUniformBroadcastFirst, ballot},
    {"ballot", 1, OpGroupNonUniformBallot, ballot, takesBool},
    {"inverse_ballot", 1, OpGroupNonUniformInverseBallot, ballot, givesBool},
    {"ballot_bit_extract", 2, OpGroupNonUniformBallotBitExtract, ballot, givesBool},
    {"ballot_bit_count", 1, OpGroupNonUniformBallotBitCount, ballot, noBool, GroupOperationReduce},
    {"ballot_inclusive_scan", 1, OpGroupNonUniformBallotBitCount, ballot, noBool,
     GroupOperationInclusiveScan},
    {"ballot_exclusive_scan", 1, OpGroupNonUniformBallotBitCount, ballot, noBool,
     GroupOperationExclusiveScan},
    {"ballot_find_lsb", 1, OpGroupNonUniformBallotFindLSB, ballot},
    {"ballot_find_msb", 1, OpGroupNonUniformBallotFindMSB, ballot},
    {"shuffle", 2, OpGroupNonUniformShuffle, CapabilityGroupNonUniformShuffle},
    {"shuffle_xor", 2, OpGroupNonUniformShuffleXor, CapabilityGroupNonUniformShuffle},
    {"shuffle_up", 2, OpGroupNonUniformShuffleUp, CapabilityGroupNonUniformShuffleRelative},
    {"shuffle_down", 2, OpGroupNonUniformShuffleDown, CapabilityGroupNonUniformShuffleRelative},
    {"rotate", 2, OpGroupNonUniformRotateKHR, CapabilityGroupNonUniformRotateKHR},
    {"clustered_rotate", 3, OpGroupNonUniformRotateKHR, CapabilityGroupNonUniformRotateKHR}};

struct Arithmetic {
  llvm::StringLiteral name;
  Op whenSigned;
  Op whenUnsigned = whenSigned;
  Op whenFloat = whenSigned;
};

constexpr Arithmetic uniformArithmetic[] = {{"add", OpGroupIAdd, OpGroupIAdd, OpGroupFAdd},
                                            {"min", OpGroupSMin, OpGroupUMin, OpGroupFMin},
                                            {"max", OpGroupSMax, OpGroupUMax, OpGroupFMax}};

constexpr Arithmetic nonUniformArithmetic[] = {
    {"add", OpGroupNonUniformIAdd, OpGroupNonUniformIAdd, OpGroupNonUniformFAdd},
    {"mul", OpGroupNonUniformIMul, OpGroupNonUniformIMul, OpGroupNonUniformFMul},
    {"min", OpGroupNonUniformSMin, OpGroupNonUniformUMin, OpGroupNonUniformFMin},
    {"max", OpGroupNonUniformSMax, OpGroupNonUniformUMax, OpGroupNonUniformFMax},
    {"and", OpGroupNonUniformBitwiseAnd},
    {"or", OpGroupNonUniformBitwiseOr},
    {"xor", OpGroupNonUniformBitwiseXor},
    {"logical_and", OpGroupNonUniformLogicalAnd},
    {"logical_or", OpGroupNonUniformLogicalOr},
    {"logical_xor", OpGroupNonUniformLogicalXor}};

/// For names of the form [non_uniform_|clustered_](reduce|scan_inclusive|scan_exclusive)_OPERATOR.
std::optional<GroupFunction> findArithmetic(const BuiltinCall& call, StringRef name) {
  const bool clustered = name.consume_front("clustered_reduce_");
  const bool nonUniform = clustered || name.consume_front("non_uniform_");
  const GroupOperation operation = clustered                               ? GroupOperationClusteredReduce
                                   : name.consume_front("reduce_")         ? GroupOperationReduce
                                   : name.consume_front("scan_inclusive_") ? GroupOperationInclusiveScan
                                   : name.consume_front("scan_exclusive_") ? GroupOperationExclusiveScan
                                                                           : GroupOperationMax;
  const Arithmetic* row = nonUniform ? findRow(nonUniformArithmetic, name) : findRow(uniformArithmetic, name);
  if (row == nullptr || operation == GroupOperationMax) return std::nullopt;
  const Op op = call.result->isFPOrFPVectorTy() ? row->whenFloat
                : call.isSigned                 ? row->whenSigned
                                                : row->whenUnsigned;
  const Capability capability = clustered    ? CapabilityGroupNonUniformClustered
                                : nonUniform ? CapabilityGroupNonUniformArithmetic
                                             : CapabilityGroups;
  return GroupFunction{
      row->name, clustered ? 2U : 1U, op, capability, name.starts_with("logical") ? bothBool : noBool,
      operation};
}

/// A work-group broadcast names its source by up to three ids, which SPIR-V takes as one vector.
Value* packIds(Builder& b, llvm::ArrayRef<Value*> ids) {
  Value* vector = llvm::PoisonValue::get(llvm::FixedVectorType::get(ids[0]->getType(), ids.size()));
  for (size_t i = 0; i < ids.size(); ++i) vector = b.CreateInsertElement(vector, ids[i], i);
  return vector;
}

Value* lowerAsyncCopy(const BuiltinCall& call) {
  Builder& b = call.b;
  Value* scope = b.getInt32(ScopeWorkgroup);
  const bool strided = call.is("async_work_group_strided_copy", 5);
  if (strided || call.is("async_work_group_copy", 4)) {
    const Operands operands = {
        scope,        {call.args[0], call.pointee},           {call.args[1], call.pointee},
        call.args[2], strided ? call.args[3] : b.getInt64(1), call.args.back()};
    return emit(b, {OpGroupAsyncCopy, call.result, operands, Effects::Ordering});
  }
  if (call.is("wait_group_events", 2)) {
    llvm::Type* event = llvm::TargetExtType::get(b.getContext(), "spirv.Event");
    return emit(
        b, {OpGroupWaitEvents, call.result, {scope, call.args[0], {call.args[1], event}}, Effects::Ordering});
  }
  // A hint that Vulkan has no way to give.
  return call.is("prefetch", 2) ? call.args[0] : nullptr;
}

}  // namespace

Value* lowerWorkItem(const BuiltinCall& call) {
  Builder& b = call.b;
  const WorkItemValue* row = findRow(workItemValues, call.name);
  if (row == nullptr || call.args.size() != row->beyondLastAxis.has_value()) return nullptr;
  llvm::Type* type = row->beyondLastAxis ? llvm::FixedVectorType::get(call.result, 3) : call.result;
  Value* value = emit(b, {OpLoad, type, {literal(row->variable)}, Effects::None, row->capability});
  if (!row->beyondLastAxis) return value;
  const auto along = [&](uint64_t axis, Value* otherwise) {
    return b.CreateSelect(b.CreateICmpEQ(call.args[0], b.getInt32(axis)), b.CreateExtractElement(value, axis),
                          otherwise);
  };
  const auto* axis = llvm::dyn_cast<llvm::ConstantInt>(call.args[0]);
  if (axis != nullptr && axis->getZExtValue() < 3) return b.CreateExtractElement(value, axis->getZExtValue());
  return along(0, along(1, along(2, b.getInt64(*row->beyondLastAxis))));
}

Value* lowerGroup(const BuiltinCall& call) {
  Builder& b = call.b;
  StringRef name = call.name;
  const bool wholeGroup = name.consume_front("work_group_");
  if (!wholeGroup && !name.consume_front("sub_group_")) return lowerAsyncCopy(call);
  const GroupFunction* row = findRow(groupFunctions, name);
  const std::optional<GroupFunction> function = row != nullptr ? *row : findArithmetic(call, name);
  llvm::SmallVector<Value*, 6> args = call.args;
  if (name == "broadcast" && args.size() > 2)
    args = {args[0], packIds(b, llvm::ArrayRef(call.args).drop_front())};
  if (!function || function->arguments != args.size()) return nullptr;

  if (function->booleans & takesBool) args[0] = b.CreateIsNotNull(args[0]);
  Operands operands = {b.getInt32(wholeGroup ? ScopeWorkgroup : ScopeSubgroup)};
  if (function->operation) operands.push_back(literal(*function->operation));
  operands.append(args.begin(), args.end());
  llvm::Type* result = function->booleans & givesBool ? b.getInt1Ty() : call.result;
  Value* value = emit(b, {function->op, result, operands, Effects::Collective, function->capability});
  return result == call.result ? value : b.CreateZExt(value, call.result);
}

}  // namespace scoria::clc
