#include "translator/writer/memory_writer.hpp"

#include <algorithm>

#include "translator/ir/builder.hpp"

namespace scoria::translator {
namespace {

using Section = Assembler::Section;
using spv::Capability;
using spv::Decoration;
using spv::Op;
using spv::StorageClass;

template <class... Masks>
constexpr uint32_t bitsOf(Masks... masks) {
  return (static_cast<uint32_t>(masks) | ...);
}

uint32_t strideOf(ir::Type element) {
  return element.lanes == 3 ? element.withLanes(4).bytes() : element.bytes();
}

bool isShared(const ir::Instruction& access) {
  return (access.has(ir::Flag::Coherent) || access.has(ir::Flag::Volatile)) &&
         access.operand(0)->type().space != ir::Space::Private;
}

/// Whether memory holds fewer bits than the value, on a device that cannot compute with so few.
bool isNarrow(const ir::Instruction& access) {
  return !hasTrait(access.op, ir::trait::Atomic) && access.literals.size() > 1;
}

bool synchronises(const ir::Instruction& instruction) {
  if (instruction.op == ir::Op::Load || instruction.op == ir::Op::Store) return isShared(instruction);
  return instruction.op == ir::Op::ControlBarrier || instruction.op == ir::Op::MemoryBarrier ||
         hasTrait(instruction.op, ir::trait::Atomic);
}

void requireAtomic(Assembler& out, ir::Op op, ir::Type type) {
  if (type == ir::i64) out.require(Capability::Int64Atomics);
  if (op == ir::Op::AtomicFAddEXT && type == ir::f32) {
    out.require(Capability::AtomicFloat32AddEXT, "SPV_EXT_shader_atomic_float_add");
  } else if (op >= ir::Op::AtomicFAddEXT) {
    throw Error("internal error: a float atomic that no device feature covers reached the writer");
  }
}

}  // namespace

MemoryWriter::MemoryWriter(Assembler& out, Values& values, const Translation& translation)
    : out_(out), values_(values), module_(translation.module) {
  if (!translation.target.has(Feature::MemoryModel)) return;
  forEachInstruction(
      module_, [&](const ir::Instruction& instruction) { usesVulkanModel_ |= synchronises(instruction); });
  if (usesVulkanModel_) out_.require(Capability::VulkanMemoryModel);
}

Id MemoryWriter::arrayLength(const ir::Variable& variable) {
  const uint32_t stride = strideOf(variable.element);
  if (variable.size > INT32_MAX) throw Error("the variable '" + variable.name + "' is larger than 2 GiB");
  if (variable.sizeConstants.empty())
    return out_.word(std::max<uint64_t>((variable.size + stride - 1) / stride, 1));
  const auto compute = [&](Op op, Id a, Id b) {
    return out_.sharedConstant(Op::OpSpecConstantOp, out_.type(ir::i32), {op, a, b});
  };
  Id bytes = out_.word(variable.size + stride - 1);
  for (uint32_t specId : variable.sizeConstants) {
    const Id padded = compute(Op::OpIAdd, values_.specConstant(specId), out_.word(variable.alignment - 1));
    bytes =
        compute(Op::OpIAdd, bytes, compute(Op::OpBitwiseAnd, padded, out_.word(~(variable.alignment - 1))));
  }
  return compute(Op::OpUDiv, bytes, out_.word(stride));
}

void MemoryWriter::declareKernelVariables() {
  // In the module's order, which needs no padding, and not in that of their first uses.
  for (const ir::Variable* variable : module_.variables()) {
    if (variable->type().space == ir::Space::Local && !variable->uses().empty()) array(*variable);
  }
  const ir::Function* kernel = module_.kernel();
  const auto isInKernel = [&](const ir::Use& use) { return use.user->block()->function() == kernel; };
  for (const ir::Variable* variable : module_.variables()) {
    if (variable->type().space != ir::Space::Private || variable->uses().empty()) continue;
    const bool staysInKernel = std::ranges::all_of(variable->uses(), [&](const ir::Use& element) {
      return std::ranges::all_of(element.user->uses(), isInKernel);
    });
    if (!staysInKernel) continue;
    const Id type = out_.sharedType(Op::OpTypeArray, {out_.type(variable->element), arrayLength(*variable)});
    const Id id =
        out_.code(Op::OpVariable, out_.pointerType(StorageClass::Function, type), {StorageClass::Function});
    arrays_[variable] = {id, StorageClass::Function};
  }
}

MemoryWriter::Array MemoryWriter::array(const ir::Variable& variable) {
  if (arrays_[&variable].variable != 0) return arrays_[&variable];
  const StorageClass storage =
      variable.type().space == ir::Space::Local ? StorageClass::Workgroup : StorageClass::Private;
  const std::vector<Word> shape{out_.type(variable.element), arrayLength(variable)};
  if (!variable.isAliasedView) {
    return arrays_[&variable] = {out_.globalVariable(storage, out_.sharedType(Op::OpTypeArray, shape)),
                                 storage};
  }
  out_.require(Capability::WorkgroupMemoryExplicitLayoutKHR, "SPV_KHR_workgroup_memory_explicit_layout");
  if (variable.element.bits == 8) out_.require(Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR);
  if (variable.element.bits == 16) out_.require(Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR);
  const Id elements = out_.distinctType(Op::OpTypeArray, shape);
  const Id block = out_.distinctType(Op::OpTypeStruct, {elements});
  const Id id = out_.globalVariable(storage, block);
  out_.decorate({elements, Decoration::ArrayStride, strideOf(variable.element)});
  out_.decorate({block, Decoration::Block});
  out_.decorateMember({block, 0, Decoration::Offset, 0});
  out_.decorate({id, Decoration::Aliased});
  return arrays_[&variable] = {id, storage};
}

// A block of one member, as GLSL's buffer references are: only a member can carry these decorations.
Id MemoryWriter::globalBlockPointer(ir::Type type, bool isReadOnly, bool isCoherent, bool isStorageOnly) {
  Id& pointer = globalBlocks_[{type.key(), isReadOnly, isCoherent}];
  if (pointer != 0) return pointer;
  if (type.bits == 8) out_.require(Capability::StorageBuffer8BitAccess);
  if (type.bits == 16) out_.require(Capability::StorageBuffer16BitAccess);
  const Id block = out_.distinctType(Op::OpTypeStruct, {out_.type(type)});
  out_.decorate({block, Decoration::Block});
  out_.decorateMember({block, 0, Decoration::Offset, 0});
  if (isCoherent) out_.decorateMember({block, 0, Decoration::Coherent});
  if (isReadOnly) {
    out_.decorateMember({block, 0, Decoration::NonWritable});
    out_.decorateMember({block, 0, Decoration::Restrict});
  }
  if (!isStorageOnly) return pointer = out_.pointerType(StorageClass::PhysicalStorageBuffer, block);
  // Validators let two words be cast to a pointer to such a type only if the pointer is declared ahead.
  pointer = out_.newId();
  out_.append(Section::Globals, Op::OpTypeForwardPointer, {pointer, StorageClass::PhysicalStorageBuffer});
  out_.append(Section::Globals, Op::OpTypePointer, {pointer, StorageClass::PhysicalStorageBuffer, block});
  return pointer;
}

Id MemoryWriter::pointerFor(const ir::Instruction& access, ir::Type type) {
  if (const ir::Instruction* address = access.operand(0)->as(ir::Op::IntToPtr)) {
    const Id blockType = globalBlockPointer(type, access.has(ir::Flag::ReadOnly),
                                            !usesVulkanModel_ && isShared(access), isNarrow(access));
    const Op cast = address->operand(0)->type().isVector() ? Op::OpBitcast : Op::OpConvertUToPtr;
    const Id block = out_.code(cast, blockType, {values_(address->operand(0))});
    return out_.code(Op::OpAccessChain,
                     out_.pointerType(StorageClass::PhysicalStorageBuffer, out_.type(type)),
                     {block, out_.word(0)});
  }
  const ir::Instruction* element = access.operand(0)->as(ir::Op::Element);
  if (element == nullptr) throw Error("internal error: an access through a pointer that was not lowered");
  const ir::Variable& variable = *element->operand(0)->as<ir::Variable>();
  const Array base = array(variable);
  std::vector<Word> chain{base.variable};
  if (variable.isAliasedView) chain.emplace_back(out_.word(0));
  for (const ir::Value* index : std::span(element->operands()).subspan(1)) chain.emplace_back(values_(index));
  return out_.code(Op::OpAccessChain, out_.pointerType(base.storage, out_.type(type)), chain);
}

void MemoryWriter::writeAccess(const ir::Instruction& access) {
  using Mask = spv::MemoryAccessMask;
  const bool isLoad = access.op == ir::Op::Load;
  const ir::Type held = isLoad ? access.type() : access.operand(1)->type();
  const ir::Type type = isNarrow(access) ? held.withBits(access.literal<unsigned>(1)) : held;
  if (isNarrow(access)) out_.declareForStorage(type.scalar());
  const bool isGlobal = access.operand(0)->as(ir::Op::IntToPtr) != nullptr;
  // Barriers and atomics publish non-private accesses. A volatile one has none to rely on.
  const bool isNonPrivate = usesVulkanModel_ && isShared(access);
  const bool publishes = isNonPrivate && access.has(ir::Flag::Volatile);

  uint32_t mask = 0;
  if (access.has(ir::Flag::Volatile) && isShared(access)) mask |= bitsOf(Mask::Volatile);
  if (isGlobal) mask |= bitsOf(Mask::Aligned);
  if (isNonPrivate) mask |= bitsOf(Mask::NonPrivatePointer);
  if (publishes) mask |= bitsOf(isLoad ? Mask::MakePointerVisible : Mask::MakePointerAvailable);

  std::vector<Word> operands{pointerFor(access, type)};
  if (!isLoad) {
    const Id value = values_(access.operand(1));
    operands.emplace_back(isNarrow(access) ? out_.code(Op::OpUConvert, out_.type(type), {value}) : value);
  }
  if (mask != 0) operands.emplace_back(mask);
  if (isGlobal) operands.emplace_back(std::min<uint64_t>(access.literals[0], 16));
  if (publishes) operands.emplace_back(out_.word(isGlobal ? spv::Scope::QueueFamily : spv::Scope::Workgroup));
  if (isLoad && isNarrow(access)) {
    out_.code(Op::OpUConvert, out_.type(held), {out_.code(Op::OpLoad, out_.type(type), operands)},
              values_(&access));
  } else if (isLoad) {
    out_.code(Op::OpLoad, out_.type(type), operands, values_(&access));
  } else {
    out_.append(Section::Code, Op::OpStore, operands);
  }
}

Id MemoryWriter::scope(uint64_t literal) {
  if (usesVulkanModel_ && literal == ir::literalOf(spv::Scope::Device))
    out_.require(Capability::VulkanMemoryModelDeviceScope);
  if (literal == ir::literalOf(spv::Scope::Subgroup)) out_.require(Capability::GroupNonUniform);
  return out_.word(literal);
}

Id MemoryWriter::semantics(uint64_t literal) {
  using Mask = spv::MemorySemanticsMask;
  if (usesVulkanModel_ && (literal & bitsOf(Mask::Release, Mask::AcquireRelease)) != 0)
    literal |= bitsOf(Mask::MakeAvailable);
  if (usesVulkanModel_ && (literal & bitsOf(Mask::Acquire, Mask::AcquireRelease)) != 0)
    literal |= bitsOf(Mask::MakeVisible);
  return out_.word(literal);
}

void MemoryWriter::writeAtomic(const ir::Instruction& atomic) {
  const bool isStore = atomic.op == ir::Op::AtomicStore;
  const ir::Type type = isStore ? atomic.operand(1)->type() : atomic.type();
  requireAtomic(out_, atomic.op, type);
  std::vector<Word> operands{pointerFor(atomic, type), scope(atomic.literals[0])};
  for (uint64_t literal : std::span(atomic.literals).subspan(1)) operands.emplace_back(semantics(literal));
  for (const ir::Value* value : std::span(atomic.operands()).subspan(1))
    operands.emplace_back(values_(value));
  const auto op = static_cast<Op>(info(atomic.op).spirvOpcode);
  if (isStore) {
    out_.append(Section::Code, op, operands);
  } else {
    out_.code(op, out_.type(type), operands, values_(&atomic));
  }
}

void MemoryWriter::writeBarrier(const ir::Instruction& barrier) {
  std::vector<Word> operands;
  for (uint64_t literal : std::span(barrier.literals).first(barrier.literals.size() - 1))
    operands.emplace_back(scope(literal));
  operands.emplace_back(semantics(barrier.literals.back()));
  out_.append(Section::Code, static_cast<Op>(info(barrier.op).spirvOpcode), operands);
}

}  // namespace scoria::translator
