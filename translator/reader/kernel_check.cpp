#include "translator/reader/kernel_check.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/builder.hpp"
#include "translator/ir/control_flow.hpp"
#include "translator/ir/post_order.hpp"
#include "translator/ir/verifier.hpp"
#include "translator/passes/builtins/builtins.hpp"
#include "translator/reader/context.hpp"
#include "translator/reader/limits.hpp"

namespace scoria::translator::reader {
namespace {

bool usesSubgroups(const ir::Instruction& instruction) {
  using enum spv::BuiltIn;
  switch (instruction.op) {
    case ir::Op::Group: return instruction.literal<spv::Scope>(1) == spv::Scope::Subgroup;
    case ir::Op::ControlBarrier: return instruction.literal<spv::Scope>(0) == spv::Scope::Subgroup;
    case ir::Op::WorkItem: {
      const auto builtIn = instruction.literal<spv::BuiltIn>(0);
      return (builtIn >= SubgroupSize && builtIn <= SubgroupLocalInvocationId) || builtIn >= SubgroupEqMask;
    }
    default: return false;
  }
}

template <class T>
void removeRepeats(std::vector<T*>& values) {
  std::ranges::sort(values, {}, [](T* value) { return value->id(); });
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace

void KernelChecker::checkFeatures(const ir::Instruction& instruction) const {
  const auto need = [&](Feature feature, const char* what) {
    if (target_.has(feature)) return;
    throw Error("function '" + instruction.block()->function()->name + "' uses " + what +
                ", which the device does not support");
  };
  const auto checkType = [&](ir::Type type) {
    if (type.scalar() == ir::f64) need(Feature::Float64, "double precision");
    if (type.scalar() == ir::f16) need(Feature::Float16, "half precision");
  };
  checkType(instruction.type());
  for (const ir::Value* operand : instruction.operands()) checkType(operand->type());
  if (ir::hasTrait(instruction.op, ir::trait::Atomic)) {
    const ir::Value* data = instruction.op == ir::Op::AtomicStore ? instruction.operand(1) : &instruction;
    if (data->type().bits == 64) need(Feature::Int64Atomics, "64-bit atomics");
  }
  if (usesSubgroups(instruction)) need(Feature::Subgroups, "sub-groups");
}

void KernelChecker::reach(ir::Variable& variable) {
  for (std::vector<ir::Variable*> pending{&variable}; !pending.empty();) {
    ir::Variable* next = pending.back();
    pending.pop_back();
    if (!reached_.insert(next).second) continue;
    if (next->linkage == ir::Linkage::Imported) throw Error("unresolved variable '" + next->name + "'");
    if (next->type().space != ir::Space::Local) programVariables_.push_back(next);
    for (const ir::Variable::Relocation& relocation : next->relocations) pending.push_back(relocation.target);
  }
}

KernelChecker::Summary& KernelChecker::summaryOf(ir::Function& function) {
  if (const auto found = summaries_.find(&function); found != summaries_.end()) return found->second;
  if (const auto found = facts_.unsupported.find(&function); found != facts_.unsupported.end()) {
    throw Error("in function '" + function.name + "': " + found->second);
  }
  if (function.blocks().empty()) throw Error("unresolved function '" + function.name + "'");
  ir::verify(function);

  Summary summary;
  ir::forEachInstruction(function, [&](ir::Instruction& instruction) {
    checkFeatures(instruction);
    ++summary.size;
    if (instruction.op == ir::Op::OpenCL) checkBuiltin(instruction);
    if (instruction.op == ir::Op::Call) summary.callees.push_back(instruction.callee());
    if (instruction.op == ir::Op::Group) summary.groupFunctions.push_back(&instruction);
    if (instruction.op == ir::Op::Alloca) summary.privateBytes += instruction.literals[0];
    for (ir::Value* operand : instruction.operands()) {
      auto* variable = operand->as<ir::Variable>();
      if (variable == nullptr) continue;
      if (!reached_.contains(variable)) reach(*variable);
      if (variable->type().space == ir::Space::Local) summary.localVariables.push_back(variable);
    }
  });
  summary.calls.assign(summary.callees.begin(), summary.callees.end());
  removeRepeats(summary.callees);
  removeRepeats(summary.localVariables);
  return summaries_[&function] = std::move(summary);
}

void KernelChecker::measure(const ir::Function& function, Summary& summary) const {
  for (const ir::Function* callee : summary.calls) {
    summary.size += summaries_.at(callee).size;
    summary.depth = std::max(summary.depth, summaries_.at(callee).depth);
  }
  if (++summary.depth <= maxCallDepth && summary.size <= maxInlinedSize) return;
  const std::string where = " function '" + function.name + "'";
  Context::limit(summary.depth, maxCallDepth, ("the depth of the calls from" + where).c_str());
  Context::limit(summary.size, maxInlinedSize,
                 ("the size of" + where + ", in instructions with its calls inlined,").c_str());
}

KernelInfo KernelChecker::check(const EntryPoint& entry) {
  KernelInfo kernel = entry.info;
  if (entry.subgroupSize && *entry.subgroupSize != target_.subgroupSize) {
    throw Error("kernel '" + kernel.name + "' requires sub-groups of " + std::to_string(*entry.subgroupSize) +
                " work-items, and the device's have " + std::to_string(target_.subgroupSize));
  }

  std::vector<const ir::Variable*> locals;
  std::vector<const ir::Instruction*> groups;
  for (ir::Function* function :
       ir::calleesFirst(entry.function, [&](ir::Function* caller) { return summaryOf(*caller).callees; })) {
    Summary& summary = summaryOf(*function);
    if (summary.depth == 0) measure(*function, summary);
    references_ += summary.callees.size() + summary.localVariables.size() + summary.groupFunctions.size();
    Context::limit(references_, maxReferences,
                   "the number of callees, local variables and group functions, summed over the kernels,");
    kernel.privateMemorySize += summary.privateBytes;
    locals.insert(locals.end(), summary.localVariables.begin(), summary.localVariables.end());
    groups.insert(groups.end(), summary.groupFunctions.begin(), summary.groupFunctions.end());
  }
  removeRepeats(locals);
  for (const ir::Variable* variable : locals) kernel.localMemorySize += variable->size;
  kernel.localMemorySize += groupScratchSize(groups, kernel, target_);
  return kernel;
}

}  // namespace scoria::translator::reader
