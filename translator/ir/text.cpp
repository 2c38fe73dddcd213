#include "translator/ir/text.hpp"

#include <charconv>
#include <cmath>
#include <unordered_map>

#include "translator/ir/control_flow.hpp"

namespace scoria::ir {
namespace {

template <class... Arguments>
std::string number(Arguments... arguments) {
  char digits[32];
  return {digits, std::to_chars(std::begin(digits), std::end(digits), arguments...).ptr};
}

std::string laneText(const Constant& constant, unsigned lane) {
  if (constant.type().isBool()) return number(constant.bits(lane));
  if (!constant.type().isFloat()) return number(constant.signedValue(lane));
  const double value = constant.floatValue(lane);
  return std::isfinite(value) ? number(value) : "0x" + number(constant.bits(lane), 16);
}

template <class Items, class Text>
std::string joined(const Items& items, Text text) {
  std::string result;
  for (const auto& item : items) result += (result.empty() ? "" : ", ") + text(item);
  return result;
}

std::string constantText(const Constant& constant) {
  if (constant.isAll(constant.bits())) return laneText(constant, 0);
  unsigned lane = 0;
  return "<" + joined(constant.lanes(), [&](uint64_t) { return laneText(constant, lane++); }) + ">";
}

std::string variableText(const Variable& variable) {
  std::string text = "variable @" + variable.name + ": " + toText(variable.type()) + " size " +
                     number(variable.size) + " align " + number(variable.alignment);
  if (!variable.bytes.empty()) text += " bytes ";
  for (uint8_t byte : variable.bytes) text += number(byte + 0x100, 16).substr(1);
  for (const Variable::Relocation& relocation : variable.relocations) {
    text += " relocation " + number(relocation.offset) + " @" + relocation.target->name;
  }
  if (!variable.element.isVoid()) text += " element " + toText(variable.element);
  for (uint32_t id : variable.sizeConstants) text += " plus " + number(id);
  if (variable.isAliasedView) text += " aliased";
  if (variable.isLibraryTable) text += " table";
  return text + "\n";
}

class FunctionPrinter {
 public:
  explicit FunctionPrinter(const Function& function)
      : function_(function), blocks_(reversePostOrder(function)) {
    for (size_t i = 0; i < blocks_.size(); ++i) names_[blocks_[i]] = "^" + number(i);
    for (Block* block : function.blocks()) {
      if (names_.try_emplace(block, "^" + number(blocks_.size())).second) blocks_.push_back(block);
    }
    size_t count = 0;
    for (const Argument* argument : function.arguments()) names_[argument] = "%" + number(count++);
    for (const Block* block : blocks_) {
      for (const Instruction* instruction : *block) {
        if (!instruction->type().isVoid()) names_[instruction] = "%" + number(count++);
      }
    }
  }

  std::string print() const {
    std::string text = (function_.isKernel ? "kernel @" : "function @") + function_.name + "(" +
                       joined(function_.arguments(), [&](const Value* value) { return definition(value); }) +
                       ")";
    if (!function_.returnType.isVoid()) text += ": " + toText(function_.returnType);
    if (function_.inlining != Function::Inlining::Default) {
      text += function_.inlining == Function::Inlining::Always ? " inline" : " noinline";
    }
    text += " {\n";
    for (const Block* block : blocks_) {
      text += label(*block);
      for (const Instruction* instruction : *block) text += line(*instruction);
    }
    return text + "}\n";
  }

 private:
  std::string reference(const Value* value) const {
    if (const auto found = names_.find(value); found != names_.end()) return found->second;
    if (const auto* constant = value->as<Constant>())
      return toText(value->type()) + " " + constantText(*constant);
    if (const auto* variable = value->as<Variable>()) return "@" + variable->name;
    if (const auto* function = value->as<Function>()) return "@" + function->name;
    return toText(value->type()) + (value->isUndefined() ? " undef" : " stray");
  }

  std::string definition(const Value* value) const { return reference(value) + ": " + toText(value->type()); }

  std::string label(const Block& block) const {
    std::string text = reference(&block) + ":";
    if (block.merge != nullptr) text += " merge " + reference(block.merge);
    if (block.continueTarget != nullptr) text += " continue " + reference(block.continueTarget);
    if (block.loopHint.kind == LoopHint::Kind::Unroll) text += " unroll " + number(block.loopHint.count);
    if (block.loopHint.kind == LoopHint::Kind::DontUnroll) text += " nounroll";
    return text + "\n";
  }

  std::string line(const Instruction& instruction) const {
    std::string text = instruction.type().isVoid() ? "  " : "  " + definition(&instruction) + " = ";
    text += info(instruction.op).name;
    if (!instruction.operands().empty()) {
      text += " " + joined(instruction.operands(), [&](const Value* value) { return reference(value); });
    }
    if (!instruction.literals.empty()) {
      text += " [" + joined(instruction.literals, [](uint64_t literal) { return number(literal); }) + "]";
    }
    for (const FlagName& entry : flagNames()) {
      if (instruction.has(entry.flag)) text += " " + std::string(entry.name);
    }
    return text + "\n";
  }

  const Function& function_;
  std::vector<Block*> blocks_;
  std::unordered_map<const Value*, std::string> names_;
};

}  // namespace

std::span<const FlagName> flagNames() {
  static constexpr FlagName names[] = {
      {Flag::NoSignedWrap, "nsw"},    {Flag::NoUnsignedWrap, "nuw"}, {Flag::Saturate, "saturate"},
      {Flag::Contract, "contract"},   {Flag::Relaxed, "relaxed"},    {Flag::Native, "native"},
      {Flag::Volatile, "volatile"},   {Flag::Coherent, "coherent"},  {Flag::ReadOnly, "readonly"},
      {Flag::Unaligned, "unaligned"},
  };
  return names;
}

std::string toText(Type type) {
  static constexpr const char* spaces[] = {"private", "global", "constant", "local", "generic"};
  if (type.isVoid()) return "void";
  if (type.isPointer()) return std::string("ptr.") + spaces[static_cast<size_t>(type.space)];
  const std::string lane = type.isBool() ? "bool" : (type.isInt() ? "i" : "f") + number(type.bits);
  return type.isVector() ? lane + "x" + number(type.lanes) : lane;
}

std::string toText(const Function& function) { return FunctionPrinter(function).print(); }

std::string toText(const Module& module) {
  std::string text;
  for (const Variable* variable : module.variables()) text += variableText(*variable);
  for (const Function* function : module.functions()) text += toText(*function);
  return text;
}

}  // namespace scoria::ir
