#include "translator/frontend/clc/write_function.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstVisitor.h>

#include "translator/frontend/clc/error.hpp"
#include "translator/frontend/clc/intrinsics.hpp"
#include "translator/frontend/clc/opcodes.hpp"
#include "translator/frontend/clc/operation.hpp"

namespace scoria::clc {
namespace {

using llvm::Instruction;
using llvm::Type;
using llvm::Value;
using namespace spv;

/// The operands of OpLoopMerge that carry a loop's unroll hint; none if it has no hint.
Words loopControl(const llvm::Loop& loop) {
  if (llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")) return {LoopControlDontUnrollMask};
  if (const std::optional<int> count = llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count")) {
    if (*count == 1) return {LoopControlDontUnrollMask};
    return {LoopControlPartialCountMask, static_cast<uint32_t>(*count)};
  }
  const bool unrolls = llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
                       llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full");
  return unrolls ? Words{LoopControlUnrollMask} : Words{};
}

Words memoryOperands(llvm::Align alignment, bool isVolatile) {
  return {MemoryAccessAlignedMask | (isVolatile ? MemoryAccessVolatileMask : MemoryAccessMaskNone),
          static_cast<uint32_t>(alignment.value())};
}

/// Each visit writes an instruction, and returns the id of its value.
class FunctionWriter : public llvm::InstVisitor<FunctionWriter, Id> {
 public:
  FunctionWriter(llvm::Function& function, Declarations& declarations)
      : function_(function), declarations_(declarations), spirv_(declarations.spirv) {}

  FunctionUses write() {
    writeHeader();
    if (!function_.isDeclaration()) writeBody();
    spirv_.functions.add(OpFunctionEnd);
    return std::move(uses_);
  }

  Id visitInstruction(Instruction& instruction) { return apply(arithmeticOp(instruction), instruction); }
  Id visitSelectInst(llvm::SelectInst& select) { return apply(OpSelect, select); }
  Id visitFreezeInst(llvm::FreezeInst& freeze) {
    Value* operand = freeze.getOperand(0);
    return value(llvm::isa<llvm::UndefValue>(operand) ? llvm::Constant::getNullValue(freeze.getType())
                                                      : operand);
  }

  Id visitBinaryOperator(llvm::BinaryOperator& binary) {
    const Op op = arithmeticOp(binary);
    const auto* second = llvm::dyn_cast<llvm::Constant>(binary.getOperand(1));
    if (binary.getOpcode() == Instruction::Xor && second != nullptr && second->isAllOnesValue()) {
      return add(op == OpBitwiseXor ? OpNot : OpLogicalNot, binary.getType(), value(binary.getOperand(0)));
    }
    // An `or` of bits that do not overlap was an addition, and addresses are easier to analyse as one.
    const auto* disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&binary);
    const bool adds = op == OpBitwiseOr && disjoint->isDisjoint();
    const Id id = apply(adds ? OpIAdd : op, binary);
    const bool mayWrap = llvm::isa<llvm::OverflowingBinaryOperator>(binary);
    if (adds || (mayWrap && binary.hasNoSignedWrap())) spirv_.decorate(id, DecorationNoSignedWrap);
    if (adds || (mayWrap && binary.hasNoUnsignedWrap())) spirv_.decorate(id, DecorationNoUnsignedWrap);
    return withFastMath(id, binary);
  }

  Id visitCmpInst(llvm::CmpInst& comparison) {
    if (!comparison.getOperand(0)->getType()->isPointerTy() || comparison.isEquality()) {
      return apply(comparisonOp(comparison), comparison);
    }
    return add(comparisonOp(comparison), comparison.getType(),
               {address(comparison.getOperand(0)), address(comparison.getOperand(1))});
  }

  Id visitCastInst(llvm::CastInst& cast) {
    Type* from = cast.getSrcTy();
    Type* to = cast.getDestTy();
    const Id source = value(cast.getOperand(0));
    if (from->isIntOrIntVectorTy(1)) {
      const int whenSet = llvm::isa<llvm::SExtInst, llvm::SIToFPInst>(cast) ? -1 : 1;
      Value* set = to->isFPOrFPVectorTy() ? llvm::ConstantFP::get(to, whenSet)
                                          : llvm::ConstantInt::getSigned(to, whenSet);
      return add(OpSelect, to, {source, value(set), zero(to)});
    }
    if (!to->isIntOrIntVectorTy(1)) return visitInstruction(cast);
    if (from->isFPOrFPVectorTy())
      return add(OpFOrdNotEqual, to,
                 {add(OpExtInst, from, {spirv_.openClStd(), OpenCLLIB::Trunc, source}), zero(from)});
    return add(OpINotEqual, to,
               {add(OpBitwiseAnd, from, {source, value(llvm::ConstantInt::get(from, 1))}), zero(from)});
  }

  Id visitAddrSpaceCastInst(llvm::AddrSpaceCastInst& cast) {
    if (llvm::isa<llvm::ConstantPointerNull>(cast.stripPointerCasts())) return zero(cast.getType());
    const StorageClass from = storageOf(cast.getSrcTy());
    const StorageClass to = storageOf(cast.getDestTy());
    if (to == StorageClassGeneric && from != StorageClassUniformConstant)
      return apply(OpPtrCastToGeneric, cast);
    if (from == StorageClassGeneric && to != StorageClassUniformConstant)
      return apply(OpGenericCastToPtr, cast);
    return add(OpConvertUToPtr, cast.getType(), address(cast.getOperand(0)));
  }

  /// One step for each variable index, scaled to bytes, and one for all that is constant.
  Id visitGetElementPtrInst(llvm::GetElementPtrInst& element) {
    llvm::SmallMapVector<Value*, llvm::APInt, 4> strides;
    llvm::APInt offset(64, 0);
    element.collectOffset(function_.getDataLayout(), 64, strides, offset);
    const Op step = element.isInBounds() ? OpInBoundsPtrAccessChain : OpPtrAccessChain;
    Id pointer = value(element.getPointerOperand());
    for (const auto& [index, stride] : strides) {
      Id bytes = index->getType() == int64() ? value(index) : add(OpSConvert, int64(), value(index));
      if (stride != 1) {
        bytes = add(OpIMul, int64(), {bytes, value(llvm::ConstantInt::get(int64(), stride))});
        if (element.isInBounds()) spirv_.decorate(bytes, DecorationNoSignedWrap);
      }
      pointer = add(step, element.getType(), {pointer, bytes});
    }
    return offset == 0
               ? pointer
               : add(step, element.getType(), {pointer, value(llvm::ConstantInt::get(int64(), offset))});
  }

  Id visitAllocaInst(llvm::AllocaInst& variable) {
    if (variable.isArrayAllocation()) throw Error("an array whose size is not constant is not supported");
    const Id id = spirv_.newId();
    variables_.add(OpVariable, {declarations_.pointerType(StorageClassFunction, variable.getAllocatedType()),
                                id, StorageClassFunction});
    spirv_.decorate(id, DecorationAlignment, variable.getAlign().value());
    // LLVM's passes add suffixes.
    if (variable.hasName()) spirv_.names.add(OpName, withString({id}, variable.getName().split('.').first));
    return asBytePointer(id, variable);
  }

  Id visitLoadInst(llvm::LoadInst& load) {
    Words operands = {pointerTo(load.getPointerOperand(), load.getType())};
    operands.append(memoryOperands(load.getAlign(), load.isVolatile()));
    return add(OpLoad, load.getType(), operands);
  }

  Id visitStoreInst(llvm::StoreInst& store) {
    Value* stored = store.getValueOperand();
    return act(OpStore, {pointerTo(store.getPointerOperand(), stored->getType()), value(stored)},
               memoryOperands(store.getAlign(), store.isVolatile()));
  }

  Id visitMemCpyInst(llvm::MemCpyInst& copy) {
    const llvm::Align alignment =
        std::min(copy.getDestAlign().valueOrOne(), copy.getSourceAlign().valueOrOne());
    if (auto* size = llvm::dyn_cast<llvm::Constant>(copy.getLength()); size != nullptr && size->isNullValue())
      return 0;
    return act(OpCopyMemorySized,
               {value(copy.getRawDest()), value(copy.getRawSource()), value(copy.getLength())},
               memoryOperands(alignment, copy.isVolatile()));
  }

  Id visitExtractElementInst(llvm::ExtractElementInst& extract) {
    const auto* lane = llvm::dyn_cast<llvm::ConstantInt>(extract.getIndexOperand());
    if (lane == nullptr) return apply(OpVectorExtractDynamic, extract);
    return add(OpCompositeExtract, extract.getType(),
               {value(extract.getOperand(0)), llvm::Lo_32(lane->getZExtValue())});
  }

  Id visitInsertElementInst(llvm::InsertElementInst& insert) {
    const auto* lane = llvm::dyn_cast<llvm::ConstantInt>(insert.getOperand(2));
    if (lane == nullptr) return apply(OpVectorInsertDynamic, insert);
    return add(OpCompositeInsert, insert.getType(),
               {value(insert.getOperand(1)), value(insert.getOperand(0)), llvm::Lo_32(lane->getZExtValue())});
  }

  Id visitShuffleVectorInst(llvm::ShuffleVectorInst& shuffle) {
    Words operands = {value(shuffle.getOperand(0)), value(shuffle.getOperand(1))};
    operands.append(shuffle.getShuffleMask().begin(), shuffle.getShuffleMask().end());
    return add(OpVectorShuffle, shuffle.getType(), operands);
  }

  Id visitExtractValueInst(llvm::ExtractValueInst& extract) {
    Words operands = {value(extract.getAggregateOperand())};
    operands.append(extract.idx_begin(), extract.idx_end());
    return add(OpCompositeExtract, extract.getType(), operands);
  }

  Id visitInsertValueInst(llvm::InsertValueInst& insert) {
    Words operands = {value(insert.getInsertedValueOperand()), value(insert.getAggregateOperand())};
    operands.append(insert.idx_begin(), insert.idx_end());
    return add(OpCompositeInsert, insert.getType(), operands);
  }

  Id visitIntrinsicInst(llvm::IntrinsicInst& call) {
    Words operands = {spirv_.openClStd(),
                      static_cast<uint32_t>(stdInstruction(call.getIntrinsicID()).value())};
    for (Value* argument : call.args()) {
      if (!argument->getType()->isIntegerTy(1)) operands.push_back(value(argument));
    }
    return withFastMath(add(OpExtInst, call.getType(), operands), call);
  }

  Id visitCallBase(llvm::CallBase& call) {
    if (call.isInlineAsm()) throw Error("inline assembly is not supported");
    const llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr) throw Error("a call through a function pointer is not supported");
    if (isOperation(*callee)) return writeOperation(llvm::cast<llvm::CallInst>(call));
    if (callee->isVarArg())
      throw Error("'" + callee->getName().str() + "' has variable arguments, which only printf may have");
    uses_.callees.insert(callee);
    Words operands = {declarations_.function(*callee)};
    for (const llvm::Argument& parameter : callee->args()) {
      const Id argument = value(call.getArgOperand(parameter.getArgNo()));
      operands.push_back(parameter.hasByValAttr()
                             ? add(OpBitcast, declarations_.parameterType(parameter), argument)
                             : argument);
    }
    return add(OpFunctionCall, call.getType(), operands);
  }

  /// Phis are written last, when all that they name has an id.
  Id visitPHINode(llvm::PHINode&) { return spirv_.newId(); }

  Id visitReturnInst(llvm::ReturnInst& end) {
    return end.getReturnValue() == nullptr ? act(OpReturn) : act(OpReturnValue, value(end.getReturnValue()));
  }

  Id visitUnreachableInst(llvm::UnreachableInst&) { return act(OpUnreachable); }

  Id visitBranchInst(llvm::BranchInst& branch) {
    const bool forks = branch.isConditional() && branch.getSuccessor(0) != branch.getSuccessor(1);
    const Words operands = forks ? Words{value(branch.getCondition()), label(branch.getSuccessor(0)),
                                         label(branch.getSuccessor(1))}
                                 : Words{label(branch.getSuccessor(0))};
    if (const auto merge = loopMerges_.find(branch.getParent()); merge != loopMerges_.end())
      act(OpLoopMerge, merge->second);
    return act(forks ? OpBranchConditional : OpBranch, operands);
  }

  Id visitSwitchInst(llvm::SwitchInst& choice) {
    Words operands = {value(choice.getCondition()), label(choice.getDefaultDest())};
    for (const auto& option : choice.cases()) {
      operands.append(literalWords(option.getCaseValue()->getValue()));
      operands.push_back(label(option.getCaseSuccessor()));
    }
    return act(OpSwitch, operands);
  }

 private:
  Type* int64() const { return Type::getInt64Ty(function_.getContext()); }

  Id type(Type* source) {
    if (source->getScalarType()->isHalfTy()) spirv_.require(CapabilityFloat16);
    return declarations_.type(source);
  }

  Id label(const llvm::BasicBlock* block) {
    Id& id = ids_[block];
    if (id == 0) id = spirv_.newId();
    return id;
  }

  Id value(const Value* source) {
    if (const Id known = ids_.lookup(source)) return known;
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(source);
    if (global == nullptr) return declarations_.constant(llvm::cast<llvm::Constant>(source));
    const Id variable = declarations_.variable(*global);
    uses_.variables.insert(variable);
    const Id pointer = asBytePointer(variable, *global);
    return ids_[source] = pointer;
  }

  Id zero(Type* type) { return value(llvm::Constant::getNullValue(type)); }
  Id address(const Value* pointer) { return add(OpConvertPtrToU, int64(), value(pointer)); }

  /// Casts at the top of the function, where the result is good for every use.
  Id asBytePointer(Id typed, const Value& pointer) {
    const Id id = spirv_.newId();
    casts_.add(OpBitcast, {type(pointer.getType()), id, typed});
    return id;
  }

  Id pointerTo(const Value* pointer, Type* pointee) {
    if (pointee == nullptr || pointee->isIntegerTy(8)) return value(pointer);
    return add(OpBitcast, declarations_.pointerType(storageOf(pointer->getType()), pointee), value(pointer));
  }

  Id add(Op op, Id resultType, llvm::ArrayRef<uint32_t> operands) {
    const Id id = spirv_.newId();
    code_.add(op, {resultType, id}, operands);
    return id;
  }

  Id add(Op op, Type* result, llvm::ArrayRef<uint32_t> operands) { return add(op, type(result), operands); }

  /// For an instruction with no result.
  Id act(Op op, llvm::ArrayRef<uint32_t> first = {}, llvm::ArrayRef<uint32_t> rest = {}) {
    code_.add(op, first, rest);
    return 0;
  }

  /// For an instruction that has the same operands in SPIR-V.
  Id apply(Op op, const Instruction& instruction) {
    Words operands;
    for (const Value* operand : instruction.operands()) operands.push_back(value(operand));
    return add(op, instruction.getType(), operands);
  }

  Id withFastMath(Id id, const Instruction& instruction) {
    const uint32_t mask =
        llvm::isa<llvm::FPMathOperator>(instruction) ? fastMathMask(instruction.getFastMathFlags()) : 0;
    if (mask != 0) spirv_.decorate(id, DecorationFPFastMathMode, mask);
    return id;
  }

  Words operationOperands(const Operands& operands) {
    Words words;
    for (const auto* operand = operands.begin(); operand != operands.end(); ++operand) {
      switch (operand->kind) {
        case Operand::Kind::Value: words.push_back(pointerTo(operand->value, operand->pointee)); break;
        case Operand::Kind::Literal: words.push_back(operand->word); break;
        case Operand::Kind::OpenClStd: words.append({spirv_.openClStd(), operand->word}); break;
        case Operand::Kind::SampledImage: {
          const Value* image = (operand++)->value;
          words.push_back(add(OpSampledImage, spirv_.intern(OpTypeSampledImage, 0, type(image->getType())),
                              {value(image), value(operand->value)}));
          break;
        }
      }
    }
    return words;
  }

  Id writeOperation(const llvm::CallInst& call) {
    const Operation operation = operationOf(call);
    spirv_.require(operation.capability);
    Words operands = operationOperands(operation.operands);
    if (operation.op == OpConstantSampler)
      return spirv_.intern(operation.op, type(operation.result), operands);
    if (operation.op == OpLoad) {
      operands[0] = declarations_.builtInVariable(static_cast<BuiltIn>(operands[0]), operation.result);
      uses_.variables.insert(operands[0]);
    }
    if (operation.result->isVoidTy() && operation.op != OpExtInst) return act(operation.op, operands);
    const Id id = add(operation.op, operation.result, operands);
    if (operation.saturated) spirv_.decorate(id, DecorationSaturatedConversion);
    if (operation.rounding) spirv_.decorate(id, DecorationFPRoundingMode, *operation.rounding);
    return operation.op == OpExtInst ? withFastMath(id, call) : id;
  }

  void writeParameter(const llvm::Argument& parameter) {
    const Id id = spirv_.newId();
    spirv_.functions.add(OpFunctionParameter, {declarations_.parameterType(parameter), id});
    const Id pointer = parameter.hasByValAttr() ? asBytePointer(id, parameter) : id;
    ids_[&parameter] = pointer;
    if (!parameter.getType()->isPointerTy()) return;
    const auto attribute = [&](bool holds, FunctionParameterAttribute name) {
      if (holds) spirv_.decorate(id, DecorationFuncParamAttr, name);
    };
    attribute(parameter.hasByValAttr(), FunctionParameterAttributeByVal);
    attribute(parameter.hasNoAliasAttr(), FunctionParameterAttributeNoAlias);
    attribute(parameter.onlyReadsMemory(), FunctionParameterAttributeNoWrite);
    if (const llvm::MaybeAlign alignment = parameter.getParamAlign())
      spirv_.decorate(id, DecorationAlignment, alignment->value());
  }

  void writeHeader() {
    Words signature = {type(function_.getReturnType())};
    for (const llvm::Argument& parameter : function_.args())
      signature.push_back(declarations_.parameterType(parameter));
    const FunctionControlMask control =
        function_.hasFnAttribute(llvm::Attribute::NoInline)       ? FunctionControlDontInlineMask
        : function_.hasFnAttribute(llvm::Attribute::AlwaysInline) ? FunctionControlInlineMask
                                                                  : FunctionControlMaskNone;
    const Id id = declarations_.function(function_);
    spirv_.functions.add(OpFunction,
                         {signature[0], id, control, spirv_.intern(OpTypeFunction, 0, signature)});
    declarations_.describe(id, function_);
    for (const llvm::Argument& parameter : function_.args()) writeParameter(parameter);
  }

  /// A hint needs a merge instruction, and that needs an exit that no other has named.
  void findLoopMerges() {
    const auto hasHint = [](const llvm::BasicBlock& block) {
      return block.getTerminator()->hasMetadata(llvm::LLVMContext::MD_loop);
    };
    if (llvm::none_of(function_, hasHint)) return;
    const llvm::LoopInfo loops{llvm::DominatorTree(function_)};
    llvm::SmallPtrSet<const llvm::BasicBlock*, 8> named;
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
      const Words control = loopControl(*loop);
      llvm::SmallVector<llvm::BasicBlock*, 4> exits;
      loop->getUniqueExitBlocks(exits);
      if (control.empty() || loop->getLoopLatch() == nullptr || exits.empty() ||
          !named.insert(exits[0]).second)
        continue;
      Words& operands = loopMerges_[loop->getHeader()] = {label(exits[0]), label(loop->getLoopLatch())};
      operands.append(control);
    }
  }

  Section phis(const llvm::BasicBlock& block) {
    Section section;
    for (const llvm::PHINode& phi : block.phis()) {
      Words operands = {type(phi.getType()), value(&phi)};
      llvm::SmallPtrSet<const llvm::BasicBlock*, 8> named;
      for (const auto [incoming, predecessor] : llvm::zip(phi.incoming_values(), phi.blocks())) {
        if (named.insert(predecessor).second) operands.append({value(incoming), label(predecessor)});
      }
      section.add(OpPhi, operands);
    }
    return section;
  }

  void writeBody() {
    findLoopMerges();
    std::vector<std::pair<llvm::BasicBlock*, Section>> blocks;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_)) {
      for (Instruction& instruction : *block) {
        if (function_.getSubprogram() != nullptr && instruction.mayReadOrWriteMemory())
          declarations_.lines.mark(instruction, code_);
        const Id id = visit(instruction);
        ids_[&instruction] = id;
      }
      blocks.emplace_back(block, std::exchange(code_, {}));
    }
    Section rest;
    for (const auto& [block, code] : blocks) {
      if (!block->isEntryBlock()) rest.add(OpLabel, label(block));
      rest.append(phis(*block));
      rest.append(code);
    }
    spirv_.functions.add(OpLabel, label(&function_.getEntryBlock()));
    for (const Section* section : {&variables_, &casts_, &rest}) spirv_.functions.append(*section);
  }

  llvm::Function& function_;
  Declarations& declarations_;
  SpirvModule& spirv_;
  FunctionUses uses_;
  llvm::DenseMap<const Value*, Id> ids_;
  llvm::DenseMap<const llvm::BasicBlock*, Words> loopMerges_;
  Section variables_;
  Section casts_;
  Section code_;
};

}  // namespace

FunctionUses writeFunction(llvm::Function& function, Declarations& declarations) {
  return FunctionWriter(function, declarations).write();
}

}  // namespace scoria::clc
