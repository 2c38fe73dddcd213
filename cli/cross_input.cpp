#include "cli/cross_input.hpp"

#define SPV_ENABLE_UTILITY_CODE
#include <algorithm>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp11>

namespace scoria::cli {
namespace {

using spv::Op;
using Id = uint32_t;
using Words = std::vector<uint32_t>;

constexpr size_t headerWords = 5;
constexpr size_t boundWord = 3;
constexpr auto volatileBit = static_cast<uint32_t>(spv::MemoryAccessMask::Volatile);
constexpr auto alignedBit = static_cast<uint32_t>(spv::MemoryAccessMask::Aligned);

struct Instruction {
  Op op;
  Words operands;
};

void append(Words& section, Op op, const Words& operands) {
  section.push_back((operands.size() + 1) << spv::WordCountShift | static_cast<uint32_t>(op));
  section.insert(section.end(), operands.begin(), operands.end());
}

struct Shape {
  uint32_t bits = 0;
  uint32_t lanes = 1;
  auto operator<=>(const Shape&) const = default;
};

class Rewriter {
 public:
  explicit Rewriter(std::span<const uint32_t> shader) : head_(shader.begin(), shader.begin() + headerWords) {
    for (size_t at = headerWords; at < shader.size(); at += shader[at] >> spv::WordCountShift) {
      const auto operands = shader.subspan(at + 1, (shader[at] >> spv::WordCountShift) - 1);
      instructions_.push_back(
          {static_cast<Op>(shader[at] & spv::OpCodeMask), {operands.begin(), operands.end()}});
      note(instructions_.back());
    }
  }

  Words run() {
    Words* section = &head_;
    for (Instruction& instruction : instructions_) {
      if (section == &head_ && instruction.op >= Op::OpTypeVoid && instruction.op <= Op::OpTypeFunction)
        section = &declarations_;
      if (instruction.op == Op::OpFunction) section = &code_;
      if (!rewrite(instruction)) append(*section, instruction.op, instruction.operands);
    }
    for (const Id block : volatileBlocks_) {
      append(head_, Op::OpMemberDecorate, {block, 0, static_cast<uint32_t>(spv::Decoration::Volatile)});
    }
    head_.insert(head_.end(), declarations_.begin(), declarations_.end());
    head_.insert(head_.end(), code_.begin(), code_.end());
    return std::move(head_);
  }

 private:
  /// Where the memory operands of an access to a buffer begin, or zero.
  static size_t maskIndex(const Instruction& access) {
    const size_t index = access.op == Op::OpLoad ? 3 : access.op == Op::OpStore ? 2 : 0;
    return index != 0 && index < access.operands.size() && (access.operands[index] & alignedBit) ? index : 0;
  }

  Id blockOf(const Instruction& access) { return blocks_[access.operands[access.op == Op::OpLoad ? 2 : 0]]; }

  void note(const Instruction& instruction) {
    const Words& words = instruction.operands;
    bool hasResult = false;
    bool hasType = false;
    spv::HasResultAndType(instruction.op, &hasResult, &hasType);
    if (hasType) types_[words[1]] = words[0];
    switch (instruction.op) {
      case Op::OpTypeInt: integers_[{words[1]}] = words[0]; [[fallthrough]];
      case Op::OpTypeFloat: shapes_[words[0]] = {words[1]}; break;
      case Op::OpTypeVector: {
        const Shape lane = shapes_[words[1]];
        shapes_[words[0]] = {lane.bits, words[2]};
        if (integers_.contains(lane) && integers_[lane] == words[1]) integers_[shapes_[words[0]]] = words[0];
        break;
      }
      case Op::OpTypePointer: pointees_[words[0]] = words[2]; break;
      case Op::OpAccessChain: blocks_[words[1]] = pointees_[types_[words[2]]]; break;
      default: break;
    }
    if (const size_t index = maskIndex(instruction)) {
      uint32_t& least = alignments_.try_emplace(blockOf(instruction), UINT32_MAX).first->second;
      least = std::min(least, words[index + 1]);
      if (words[index] & volatileBit) volatileBlocks_.insert(blockOf(instruction));
    }
  }

  Id newId() { return head_[boundWord]++; }

  Id integer(Shape shape) {
    if (integers_.contains(shape)) return integers_[shape];
    const Id id = newId();
    if (shape.lanes == 1) {
      append(declarations_, Op::OpTypeInt, {id, shape.bits, 0});
    } else {
      append(declarations_, Op::OpTypeVector, {id, integer({shape.bits}), shape.lanes});
    }
    return integers_[shape] = id;
  }

  Id constant(uint32_t bits, uint32_t value) {
    const Id id = newId();
    append(declarations_, Op::OpConstant,
           bits == 64 ? Words{integer({bits}), id, value, 0} : Words{integer({bits}), id, value});
    return id;
  }

  Id emit(Op op, Shape shape, Words operands) {
    const Id id = newId();
    operands.insert(operands.begin(), {integer(shape), id});
    append(code_, op, operands);
    return id;
  }

  Id shift(Op op, uint32_t bits, Id value, uint32_t count) {
    return count == 0 ? value : emit(op, {bits}, {value, constant(bits, count)});
  }

  /// The lanes of a value, as integers.
  Words split(Id value) {
    const Shape shape = shapes_[types_[value]];
    if (types_[value] != integer(shape)) value = emit(Op::OpBitcast, shape, {value});
    if (shape.lanes == 1) return {value};
    Words lanes;
    for (uint32_t lane = 0; lane < shape.lanes; ++lane)
      lanes.push_back(emit(Op::OpCompositeExtract, {shape.bits}, {value, lane}));
    return lanes;
  }

  Id join(Shape shape, const Words& lanes) {
    return shape.lanes == 1 ? lanes[0] : emit(Op::OpCompositeConstruct, shape, lanes);
  }

  void castByLanes(Id type, Id result, Id value) {
    const Shape from = shapes_[types_[value]];
    const Shape to = shapes_[type];
    const Words source = split(value);
    Words lanes(to.lanes);
    for (uint32_t bit = 0; bit < to.bits * to.lanes; bit += std::min(from.bits, to.bits)) {
      const Id lowered = shift(Op::OpShiftRightLogical, from.bits, source[bit / from.bits], bit % from.bits);
      const Id piece =
          shift(Op::OpShiftLeftLogical, to.bits, emit(Op::OpUConvert, {to.bits}, {lowered}), bit % to.bits);
      Id& lane = lanes[bit / to.bits];
      lane = lane == 0 ? piece : emit(Op::OpBitwiseOr, {to.bits}, {lane, piece});
    }
    append(code_, type == integer(to) ? Op::OpCopyObject : Op::OpBitcast, {type, result, join(to, lanes)});
  }

  /// Long multiplication by halves; a negative factor then takes the other from the high half.
  Id highProduct(uint32_t bits, Id a, Id b, bool isSigned) {
    const auto binary = [&](Op op, Id x, Id y) { return emit(op, {bits}, {x, y}); };
    const auto high = [&](Id x) { return shift(Op::OpShiftRightLogical, bits, x, bits / 2); };
    const auto low = [&](Id x) {
      return binary(Op::OpBitwiseAnd, x, constant(bits, UINT32_MAX >> (32 - bits / 2)));
    };
    const auto addProduct = [&](Id sum, Id x, Id y) {
      return binary(Op::OpIAdd, sum, binary(Op::OpIMul, x, y));
    };
    const Id first = addProduct(high(binary(Op::OpIMul, low(a), low(b))), high(a), low(b));
    const Id second = addProduct(low(first), low(a), high(b));
    const Id product = addProduct(binary(Op::OpIAdd, high(first), high(second)), high(a), high(b));
    if (!isSigned) return product;
    const auto sign = [&](Id x) { return shift(Op::OpShiftRightLogical, bits, x, bits - 1); };
    return binary(Op::OpISub, product, addProduct(binary(Op::OpIMul, sign(a), b), sign(b), a));
  }

  void multiplyByLanes(const Words& words, bool isSigned) {
    const Shape shape = shapes_[types_[words[2]]];
    Words lanes = split(words[2]);
    const Words others = split(words[3]);
    for (size_t i = 0; i < lanes.size(); ++i)
      lanes[i] = highProduct(shape.bits, lanes[i], others[i], isSigned);
    append(code_, Op::OpCompositeConstruct,
           {words[0], words[1], emit(Op::OpIMul, shape, {words[2], words[3]}), join(shape, lanes)});
  }

  /// Whether the instruction has been replaced.
  bool rewrite(Instruction& instruction) {
    Words& words = instruction.operands;
    if (const size_t index = maskIndex(instruction)) {
      words.resize(index);
      words.insert(words.end(), {alignedBit, alignments_[blockOf(instruction)]});
    } else if (instruction.op == Op::OpBitcast &&
               shapes_[words[0]].lanes != shapes_[types_[words[2]]].lanes) {
      castByLanes(words[0], words[1], words[2]);
      return true;
    } else if (instruction.op == Op::OpSMulExtended ||
               (instruction.op == Op::OpUMulExtended && shapes_[types_[words[2]]].bits != 32)) {
      multiplyByLanes(words, instruction.op == Op::OpSMulExtended);
      return true;
    }
    return false;
  }

  std::vector<Instruction> instructions_;
  std::map<Id, Id> types_;
  std::map<Id, Shape> shapes_;
  std::map<Shape, Id> integers_;
  std::map<Id, Id> pointees_;
  std::map<Id, Id> blocks_;            ///< By pointer: the type of the block that it points into.
  std::map<Id, uint32_t> alignments_;  ///< By block.
  std::set<Id> volatileBlocks_;
  Words head_;  ///< Up to the last decoration.
  Words declarations_;
  Words code_;
};

}  // namespace

std::vector<uint32_t> simplifyForCross(std::span<const uint32_t> shader) { return Rewriter(shader).run(); }

}  // namespace scoria::cli
