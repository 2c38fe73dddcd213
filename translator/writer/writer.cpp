#include "translator/writer/writer.hpp"

#include <algorithm>

#include "translator/ir/builder.hpp"
#include "translator/ir/control_flow.hpp"
#include "translator/ir/post_order.hpp"
#include "translator/writer/image_writer.hpp"
#include "translator/writer/memory_writer.hpp"

namespace scoria::translator {
namespace {

using Section = Assembler::Section;
using spv::Capability;
using spv::Op;

/// A construct's blocks come before its continue target, and that before its merge block.
std::vector<ir::Block*> structuredOrder(const ir::Function& function) {
  std::vector<ir::Block*> order = ir::postOrder(function.entry(), [](ir::Block* block) {
    std::vector<ir::Block*> next = block->successors();
    if (block->continueTarget != nullptr) next.push_back(block->continueTarget);
    if (block->merge != nullptr) next.push_back(block->merge);
    return next;
  });
  std::reverse(order.begin(), order.end());
  return order;
}

void requireGroupCapability(Assembler& out, const ir::Instruction& group) {
  const auto op = group.literal<Op>(0);
  out.require(Capability::GroupNonUniform);
  if (op == Op::OpGroupNonUniformElect) return;
  if (op == Op::OpGroupNonUniformRotateKHR) {
    out.require(Capability::GroupNonUniformRotateKHR, "SPV_KHR_subgroup_rotate");
  } else if (op <= Op::OpGroupNonUniformAllEqual) {
    out.require(Capability::GroupNonUniformVote);
  } else if (op <= Op::OpGroupNonUniformBallotFindMSB) {
    out.require(Capability::GroupNonUniformBallot);
  } else if (op <= Op::OpGroupNonUniformShuffleXor) {
    out.require(Capability::GroupNonUniformShuffle);
  } else if (op <= Op::OpGroupNonUniformShuffleDown) {
    out.require(Capability::GroupNonUniformShuffleRelative);
  } else {
    const bool isClustered = group.literals.back() == ir::literalOf(spv::GroupOperation::ClusteredReduce);
    out.require(isClustered ? Capability::GroupNonUniformClustered : Capability::GroupNonUniformArithmetic);
  }
}

class Writer {
 public:
  explicit Writer(const Translation& translation)
      : translation_(translation),
        values_(out_, translation),
        memory_(out_, values_, translation),
        images_(out_, values_, translation, memory_.usesVulkanModel()) {}

  std::vector<uint32_t> write() {
    out_.require(Capability::Shader);
    out_.require(Capability::PhysicalStorageBufferAddresses);
    out_.append(Section::Imports, Op::OpExtInstImport, withString({glsl_}, "GLSL.std.450"));
    for (const ir::Function* function : ir::calleesFirst(translation_.module.kernel()))
      writeFunction(*function);
    writeEntryPoint();
    return out_.finish();
  }

 private:
  void writeEntryPoint() {
    const Id entry = values_(translation_.module.kernel());
    out_.append(Section::Entry, Op::OpMemoryModel,
                {spv::AddressingModel::PhysicalStorageBuffer64,
                 memory_.usesVulkanModel() ? spv::MemoryModel::Vulkan : spv::MemoryModel::GLSL450});
    std::vector<Word> operands = withString({spv::ExecutionModel::GLCompute, entry}, "main");
    operands.insert(operands.end(), out_.interface().begin(), out_.interface().end());
    out_.append(Section::Entry, Op::OpEntryPoint, operands);
    const auto [x, y, z] = values_.defaultGroupSize();
    out_.append(Section::Entry, Op::OpExecutionMode, {entry, spv::ExecutionMode::LocalSize, x, y, z});
    writeFloatModes(entry, ir::f16, Feature::SpecialValues16, Feature::RoundToEven16,
                    Feature::DenormalMode16);
    // Where float denormals are not kept anyway, keeping them would cost speed.
    const bool keepsDenormals = translation_.target.has(Feature::Denormals32);
    writeFloatModes(entry, ir::f32, Feature::SpecialValues32, Feature::RoundToEven32,
                    keepsDenormals ? std::optional(Feature::DenormalMode32) : std::nullopt);
    writeFloatModes(entry, ir::f64, Feature::SpecialValues64, Feature::RoundToEven64,
                    Feature::DenormalMode64);
  }

  void writeFloatModes(Id entry, ir::Type type, Feature specials, Feature rounding,
                       std::optional<Feature> denormals) {
    const auto ask = [&](Feature feature, Capability capability, spv::ExecutionMode mode) {
      if (!out_.uses(type) || !translation_.target.has(feature)) return;
      out_.require(capability);
      out_.append(Section::Entry, Op::OpExecutionMode, {entry, mode, type.bits});
    };
    ask(specials, Capability::SignedZeroInfNanPreserve, spv::ExecutionMode::SignedZeroInfNanPreserve);
    // A mode that changes nothing is not free: NVIDIA's driver then stops flushing denormals, and slows down.
    if (type != ir::f32 || !translation_.target.has(Feature::EvenByDefault32))
      ask(rounding, Capability::RoundingModeRTE, spv::ExecutionMode::RoundingModeRTE);
    if (denormals) ask(*denormals, Capability::DenormPreserve, spv::ExecutionMode::DenormPreserve);
  }

  void writeFunction(const ir::Function& function) {
    std::vector<Word> signature{out_.type(function.returnType)};
    for (const ir::Value* argument : function.arguments())
      signature.emplace_back(out_.type(argument->type()));
    out_.code(Op::OpFunction, signature[0].bits,
              {spv::FunctionControlMask::MaskNone, out_.sharedType(Op::OpTypeFunction, signature)},
              values_(&function));
    constexpr size_t longestName = 1024;
    out_.name(values_(&function), std::string_view(function.name).substr(0, longestName));
    for (const ir::Value* argument : function.arguments()) {
      out_.code(Op::OpFunctionParameter, out_.type(argument->type()), {}, values_(argument));
    }
    for (const ir::Block* block : structuredOrder(function)) {
      statement(Op::OpLabel, {values_(block)});
      if (function.isKernel && block == function.entry()) memory_.declareKernelVariables();
      for (const ir::Instruction* instruction : *block) {
        if (instruction->isTerminator()) {
          writeMerge(*block);
          writeTerminator(*instruction);
        } else {
          writeInstruction(*instruction);
        }
      }
    }
    statement(Op::OpFunctionEnd, {});
  }

  void statement(Op op, Words operands) { out_.append(Section::Code, op, operands); }

  /// `words`, then the instruction's operands.
  std::vector<Word> withOperands(const ir::Instruction& instruction, std::vector<Word> words = {}) {
    const bool onlyMoves = instruction.op == ir::Op::Phi || instruction.op == ir::Op::Construct;
    for (const ir::Value* operand : instruction.operands()) {
      words.emplace_back(onlyMoves ? values_.maybeUndefined(operand) : values_(operand));
    }
    return words;
  }

  void define(const ir::Instruction& instruction, Op op, Words operands) {
    out_.code(op, out_.type(instruction.type()), operands, values_(&instruction));
  }

  /// Vulkan may fuse and reassociate any float arithmetic that does not forbid it.
  void keepExact(const ir::Instruction& instruction) {
    const bool isArithmetic = instruction.op == ir::Op::Glsl ||
                              (instruction.op >= ir::Op::FAdd && instruction.op <= ir::Op::FNegate);
    if (isArithmetic && instruction.type().isFloat() && !instruction.has(ir::Flag::Relaxed)) {
      out_.decorate({values_(&instruction), spv::Decoration::NoContraction});
    }
  }

  void writeMultiplyHigh(const ir::Instruction& instruction) {
    const Id type = out_.type(instruction.type());
    const Id halves = out_.code(instruction.op == ir::Op::UMulHigh ? Op::OpUMulExtended : Op::OpSMulExtended,
                                out_.sharedType(Op::OpTypeStruct, {type, type}), withOperands(instruction));
    define(instruction, Op::OpCompositeExtract, {halves, 1});
  }

  void writeGroup(const ir::Instruction& group) {
    requireGroupCapability(out_, group);
    std::vector<Word> words{out_.word(group.literals[1])};
    words.insert(words.end(), group.literals.begin() + 2, group.literals.end());
    define(group, group.literal<Op>(0), withOperands(group, words));
  }

  void writeInstruction(const ir::Instruction& instruction) {
    keepExact(instruction);
    switch (instruction.op) {
      case ir::Op::IntToPtr:
      case ir::Op::Element:
      case ir::Op::SpecConstant: return;  // Written where they are used.
      case ir::Op::Input: return values_.loadInput(instruction);
      case ir::Op::PushConstant: return values_.loadPushConstant(instruction);
      case ir::Op::Load:
      case ir::Op::Store: return memory_.writeAccess(instruction);
      case ir::Op::ControlBarrier:
      case ir::Op::MemoryBarrier: return memory_.writeBarrier(instruction);
      case ir::Op::TexelFetch:
      case ir::Op::TexelFilter:
      case ir::Op::TexelStore: return images_.write(instruction);
      case ir::Op::UMulHigh:
      case ir::Op::SMulHigh: return writeMultiplyHigh(instruction);
      case ir::Op::Group: return writeGroup(instruction);
      case ir::Op::Construct: return define(instruction, Op::OpCompositeConstruct, withOperands(instruction));
      case ir::Op::Extract:
        return define(instruction, Op::OpCompositeExtract,
                      {values_(instruction.operand(0)), instruction.literals[0]});
      case ir::Op::Glsl:
        return define(instruction, Op::OpExtInst,
                      withOperands(instruction, {glsl_, instruction.literals[0]}));
      case ir::Op::Phi: return define(instruction, Op::OpPhi, withOperands(instruction));
      case ir::Op::Call: return define(instruction, Op::OpFunctionCall, withOperands(instruction));
      default: break;
    }
    if (hasTrait(instruction.op, ir::trait::Atomic)) return memory_.writeAtomic(instruction);
    const ir::OpInfo& op = info(instruction.op);
    if (op.spirvOpcode == 0 || !instruction.literals.empty() || instruction.has(ir::Flag::Saturate)) {
      throw Error("internal error: " + std::string(op.name) + " was not lowered");
    }
    define(instruction, static_cast<Op>(op.spirvOpcode), withOperands(instruction));
  }

  void writeMerge(const ir::Block& header) {
    using Control = spv::LoopControlMask;
    if (header.merge == nullptr) return;
    if (header.continueTarget == nullptr) {
      return statement(Op::OpSelectionMerge, {values_(header.merge), spv::SelectionControlMask::MaskNone});
    }
    std::vector<Word> operands{values_(header.merge), values_(header.continueTarget), Control::MaskNone};
    if (header.loopHint.kind == ir::LoopHint::Kind::DontUnroll) operands.back() = Control::DontUnroll;
    if (header.loopHint.kind == ir::LoopHint::Kind::Unroll) {
      operands.back() = header.loopHint.count == 0 ? Control::Unroll : Control::PartialCount;
      if (header.loopHint.count != 0) operands.emplace_back(header.loopHint.count);
    }
    statement(Op::OpLoopMerge, operands);
  }

  void writeSwitch(const ir::Instruction& instruction) {
    const ir::Type selector = instruction.operand(0)->type();
    std::vector<Word> operands{values_(instruction.operand(0)), values_(instruction.operand(1))};
    for (size_t i = 0; i < instruction.literals.size(); ++i) {
      operands.emplace_back(instruction.literals[i] & selector.laneMask());
      if (selector.bits == 64) operands.emplace_back(instruction.literals[i] >> 32);
      operands.emplace_back(values_(instruction.operand(2 + i)));
    }
    statement(Op::OpSwitch, operands);
  }

  void writeTerminator(const ir::Instruction& instruction) {
    switch (instruction.op) {
      case ir::Op::Branch: return statement(Op::OpBranch, withOperands(instruction));
      case ir::Op::BranchConditional: return statement(Op::OpBranchConditional, withOperands(instruction));
      case ir::Op::Switch: return writeSwitch(instruction);
      case ir::Op::Return:
        return statement(instruction.operands().empty() ? Op::OpReturn : Op::OpReturnValue,
                         withOperands(instruction));
      default: return statement(Op::OpUnreachable, {});
    }
  }

  const Translation& translation_;
  Assembler out_;
  Values values_;
  MemoryWriter memory_;
  ImageWriter images_;
  Id glsl_ = out_.newId();
};

}  // namespace

std::vector<uint32_t> writeShader(const Translation& translation) { return Writer(translation).write(); }

}  // namespace scoria::translator
