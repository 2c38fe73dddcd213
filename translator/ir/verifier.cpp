#include "translator/ir/verifier.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "translator/error.hpp"
#include "translator/ir/control_flow.hpp"
#include "translator/ir/text.hpp"

namespace scoria::ir {
namespace {

using Kind = Type::Kind;

bool isBetween(Op op, Op first, Op last) { return op >= first && op <= last; }

/// Whether one instruction's operands, literals and result fit its operation.
class TypeRules {
 public:
  explicit TypeRules(const Instruction& instruction) : it_(instruction), result_(instruction.type()) {}

  bool hold() const {
    const Op op = it_.op;
    if (!it_.isTerminator() && op != Op::Phi && op != Op::Call && !areData(0)) return false;
    if (isBetween(op, Op::IAdd, Op::SMulHigh)) {
      const bool isUnary = op == Op::SNegate || op == Op::Not || op == Op::BitCount || op == Op::BitReverse;
      return arithmetic(Kind::Int, isUnary ? 1 : 2);
    }
    if (isBetween(op, Op::FAdd, Op::FNegate)) return arithmetic(Kind::Float, op == Op::FNegate ? 1 : 2);
    if (isBetween(op, Op::IEqual, Op::SGreaterThanEqual)) return test(Kind::Int, 2);
    if (isBetween(op, Op::FOrdEqual, Op::IsInf)) return test(Kind::Float, op >= Op::IsNan ? 1 : 2);
    if (isBetween(op, Op::LogicalAnd, Op::LogicalNot))
      return arithmetic(Kind::Bool, op == Op::LogicalNot ? 1 : 2);
    if (hasTrait(op, trait::Atomic)) return atomic();
    return it_.isTerminator() ? terminator() : other();
  }

 private:
  size_t count() const { return it_.operands().size(); }
  Type type(size_t index) const { return it_.operand(index)->type(); }
  bool shape(size_t operands, size_t literals) const {
    return count() == operands && it_.literals.size() == literals;
  }
  bool isIndex(size_t index) const { return type(index).isInt() && !type(index).isVector(); }
  bool isAlignment(size_t literal) const { return std::has_single_bit(it_.literals[literal]); }
  static bool isStorable(Type type) { return !type.isVoid() && !type.isBool(); }
  static bool isNumber(Type type) { return type.isInt() || type.isFloat(); }

  template <class Test>
  bool allFrom(size_t first, Test test) const {
    return std::all_of(it_.operands().begin() + static_cast<ptrdiff_t>(first), it_.operands().end(), test);
  }
  bool allAre(Type wanted, size_t first = 0) const {
    return allFrom(first, [&](const Value* value) { return value->type() == wanted; });
  }
  bool areData(size_t first) const {
    return allFrom(first, [](const Value* value) { return !value->type().isVoid(); });
  }
  bool areBlocks(size_t first) const {
    return allFrom(first, [](const Value* value) { return value->as<Block>() != nullptr; });
  }

  bool arithmetic(Kind kind, size_t operands) const {
    return count() == operands && result_.kind == kind && allAre(result_);
  }
  bool test(Kind kind, size_t operands) const {
    return count() == operands && type(0).kind == kind && allAre(type(0)) && result_ == type(0).asBool();
  }
  bool conversion(Kind from, Kind to) const {
    return count() == 1 && type(0).kind == from && result_.kind == to && type(0).lanes == result_.lanes;
  }

  bool access(Type data) const {
    const bool isNarrow = it_.literals.size() == 2 && data.scalar() == i32;
    return (it_.literals.size() == 1 || isNarrow) && type(0).isPointer() && isStorable(data) &&
           isAlignment(0);
  }

  bool atomic() const {
    const bool compares = it_.op == Op::AtomicCompareExchange;
    const size_t values = it_.op == Op::AtomicLoad ? 0 : compares ? 2 : 1;
    if (!shape(1 + values, compares ? 3 : 2) || !type(0).isPointer()) return false;
    const Type data = it_.op == Op::AtomicStore ? type(1) : result_;
    const bool kindFits = it_.op >= Op::AtomicFAddEXT   ? data.isFloat()
                          : it_.op > Op::AtomicExchange ? data.isInt()
                                                        : isNumber(data);
    return kindFits && !data.isVector() && allAre(data, 1) && result_.isVoid() == (it_.op == Op::AtomicStore);
  }

  bool terminator() const {
    switch (it_.op) {
      case Op::Branch: return count() == 1 && areBlocks(0);
      case Op::BranchConditional: return count() == 3 && type(0) == boolean && areBlocks(1);
      case Op::Switch: return count() == 2 + it_.literals.size() && isIndex(0) && areBlocks(1);
      case Op::Return: {
        const Type wanted = it_.block()->function()->returnType;
        return count() == (wanted.isVoid() ? 0 : 1) && allAre(wanted);
      }
      default: return count() == 0;
    }
  }

  bool call() const {
    if (count() == 0 || it_.callee() == nullptr) return false;
    const std::vector<Argument*>& arguments = it_.callee()->arguments();
    return result_ == it_.callee()->returnType && count() == 1 + arguments.size() &&
           std::all_of(arguments.begin(), arguments.end(), [&](const Argument* argument) {
             return argument->type() == type(1 + argument->index());
           });
  }

  bool phi() const {
    for (size_t i = 0; i < it_.incomingCount(); ++i) {
      if (it_.incomingValue(i)->type() != result_ || it_.incomingBlock(i) == nullptr) return false;
    }
    return count() % 2 == 0 && !result_.isVoid();
  }

  bool other() const {
    switch (it_.op) {
      case Op::Select: return count() == 3 && type(0) == result_.asBool() && allAre(result_, 1);
      case Op::UConvert:
      case Op::SConvert:
      case Op::SatConvertSToU:
      case Op::SatConvertUToS: return conversion(Kind::Int, Kind::Int);
      case Op::FConvert: return conversion(Kind::Float, Kind::Float);
      case Op::ConvertFToU:
      case Op::ConvertFToS: return conversion(Kind::Float, Kind::Int);
      case Op::ConvertUToF:
      case Op::ConvertSToF: return conversion(Kind::Int, Kind::Float);
      case Op::Bitcast:
        return count() == 1 && isNumber(type(0)) && isNumber(result_) && type(0).bytes() == result_.bytes();
      case Op::Construct: return result_.isVector() && count() == result_.lanes && allAre(result_.scalar());
      case Op::Extract:
        return shape(1, 1) && type(0).isVector() && it_.literals[0] < type(0).lanes &&
               result_ == type(0).scalar();
      case Op::OpenCL:
      case Op::Glsl: return !it_.literals.empty() && count() > 0;
      case Op::Group: return it_.literals.size() >= 2;
      case Op::Alloca:
        return shape(0, 2) && isAlignment(1) && result_ == Type::pointer(Space::Private) &&
               it_.block() == it_.block()->function()->entry();
      case Op::PtrAdd: return shape(2, 1) && result_.isPointer() && type(0) == result_ && isIndex(1);
      case Op::PtrToInt: return shape(1, 0) && type(0).isPointer() && result_ == i64;
      case Op::IntToPtr:
        return shape(1, 0) && (type(0) == i64 || type(0) == i32.withLanes(2)) && result_.isPointer();
      case Op::CastSpace: return shape(1, 0) && type(0).isPointer() && result_.isPointer();
      case Op::IsInSpace: return shape(1, 1) && type(0).isPointer() && result_ == boolean;
      case Op::Element:
        return (count() == 2 || count() == 3) && it_.operand(0)->as<Variable>() != nullptr &&
               type(0) == result_ && allAre(i32, 1);
      case Op::Load: return count() == 1 && access(result_);
      case Op::Store: return count() == 2 && access(type(1)) && result_.isVoid();
      case Op::MemCopy:
        return shape(3, 2) && type(0).isPointer() && type(1).isPointer() && isIndex(2) && isAlignment(0) &&
               isAlignment(1);
      case Op::ControlBarrier: return shape(0, 3);
      case Op::MemoryBarrier: return shape(0, 2);
      case Op::AsyncCopy:
        return shape(4, 2) && type(0).isPointer() && type(1).isPointer() && isIndex(2) && isIndex(3) &&
               isAlignment(1);
      case Op::ImageRead:
      case Op::ImageWrite: return shape(4, 2) && type(0) == i64 && type(1).isInt() && type(2) == i32;
      case Op::ImageSample: return (shape(4, 2) || shape(5, 2)) && type(0) == i64 && type(1) == i64;
      case Op::ImageQuery: return shape(1, 3) && type(0) == i64 && result_ == i32;
      case Op::TexelFetch: return (shape(1, 1) || shape(2, 1)) && type(0).isInt() && result_.lanes == 4;
      case Op::TexelFilter: return shape(2, 2) && type(0).isFloat() && type(1) == f32 && result_.lanes == 4;
      case Op::TexelStore: return shape(2, 1) && type(0).isInt() && type(1).lanes == 4;
      case Op::Printf: return count() > 0 && type(0).isPointer() && result_ == i32;
      case Op::WorkItem: return shape(0, 2) && result_.isInt() && !result_.isVector();
      case Op::Parameter: return shape(0, 3) && isStorable(result_);
      case Op::Input: return shape(0, 2) && result_ == i32;
      case Op::SpecConstant: return shape(0, 1) && result_ == i32;
      case Op::PushConstant: return shape(0, 1) && (result_ == i32 || result_ == i64);
      case Op::Phi: return phi();
      case Op::Call: return call();
      default: return true;
    }
  }

  const Instruction& it_;
  Type result_;
};

class Verifier {
 public:
  explicit Verifier(const Function& function) : function_(function) {}

  void run() {
    for (const Block* block : function_.blocks()) {
      require(block->terminator() != nullptr, "a block has no terminator");
      uint32_t position = 0;
      for (const Instruction* instruction : *block) positions_.emplace(instruction, position++);
      positions_.emplace(block, 0);
    }
    require(function_.entry()->predecessors().empty(), "the entry block is the target of a branch");
    for (const Block* block : function_.blocks()) {
      for (const Instruction* instruction : *block) checkShape(*instruction);
    }
    const Dominators dominators(function_);
    for (const Block* block : dominators.order()) {
      checkPhis(*block);
      for (const Instruction* instruction : *block) checkDominance(*instruction, dominators);
    }
  }

 private:
  void require(bool holds, const char* fault, const Instruction* at = nullptr) const {
    if (holds) return;
    std::string message = "in function '" + function_.name + "': " + fault;
    if (at != nullptr) {
      message += ": " + toText(at->type()) + " " + std::string(info(at->op).name);
      for (const Value* operand : at->operands()) message += " " + toText(operand->type());
    }
    throw translator::Error(message);
  }

  void checkShape(const Instruction& instruction) const {
    require(TypeRules(instruction).hold(), "an instruction's operands do not fit it", &instruction);
    require(!instruction.isTerminator() || instruction.next() == nullptr, "code follows a terminator",
            &instruction);
    require(instruction.op != Op::Phi || instruction.previous() == nullptr ||
                instruction.previous()->op == Op::Phi,
            "a phi is not at the start of its block", &instruction);
    for (const Value* operand : instruction.operands()) {
      const auto* argument = operand->as<Argument>();
      const bool isLocal = operand->as<Instruction>() != nullptr || operand->as<Block>() != nullptr;
      require(
          argument != nullptr ? argument->function() == &function_ : !isLocal || positions_.contains(operand),
          "an operand is not in the function", &instruction);
    }
  }

  void checkPhis(const Block& block) const {
    if (block.first()->op != Op::Phi) return;
    const std::vector<Block*> predecessors = block.predecessors();
    for (const Instruction* phi : block.phis()) {
      std::vector<Block*> named(phi->incomingCount());
      for (size_t i = 0; i < named.size(); ++i) named[i] = phi->incomingBlock(i);
      std::sort(named.begin(), named.end(), [](Block* a, Block* b) { return a->id() < b->id(); });
      require(named == predecessors, "a phi does not name each predecessor once", phi);
    }
  }

  void checkDominance(const Instruction& user, const Dominators& dominators) const {
    for (size_t i = 0; i < user.operands().size(); ++i) {
      const auto* definition = user.operand(i)->as<Instruction>();
      if (definition == nullptr) continue;
      const Instruction& use = user.op == Op::Phi ? *user.incomingBlock(i / 2)->terminator() : user;
      if (!dominators.isReachable(use.block())) continue;
      const bool dominated = definition->block() == use.block()
                                 ? positions_.at(definition) < positions_.at(&use)
                                 : dominators.isReachable(definition->block()) &&
                                       dominators.dominates(definition->block(), use.block());
      require(dominated, "a value is used where its definition does not dominate", &user);
    }
  }

  const Function& function_;
  std::unordered_map<const Value*, uint32_t> positions_;
};

}  // namespace

bool isWellTyped(const Instruction& instruction) { return TypeRules(instruction).hold(); }

void verify(const Function& function) {
  if (!function.blocks().empty()) Verifier(function).run();
}

void verify(const Module& module) {
  for (const Function* function : module.functions()) verify(*function);
}

}  // namespace scoria::ir
