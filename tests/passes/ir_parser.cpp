#include "tests/passes/ir_parser.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <sstream>
#include <stdexcept>

#include "translator/ir/float_bits.hpp"
#include "translator/ir/text.hpp"

namespace scoria::test {
namespace {

using namespace ir;

/// The tokens of one line. Commas, colons, opening parentheses and `=` only separate.
class Line {
 public:
  explicit Line(const std::string& text) : text_(text) {
    std::string spaced;
    for (char c : text.substr(0, text.find(';'))) {
      if (std::string_view(",:=(").find(c) != std::string_view::npos) c = ' ';
      spaced += std::string_view("[]<>){}").find(c) != std::string_view::npos ? std::string{' ', c, ' '}
                                                                              : std::string{c};
    }
    std::istringstream stream(spaced);
    for (std::string token; stream >> token;) tokens_.push_back(token);
  }

  std::string peek() const { return tokens_.empty() ? "" : tokens_.front(); }
  std::string take() {
    if (tokens_.empty()) fail("the line ends early");
    std::string token = tokens_.front();
    tokens_.pop_front();
    return token;
  }
  bool accept(std::string_view token) { return peek() == token && !take().empty(); }
  uint64_t number() { return std::stoull(take(), nullptr, 0); }
  [[noreturn]] void fail(const std::string& why) const { throw std::runtime_error(why + ": " + text_); }

  Type type() {
    const std::string name = take();
    for (Space space : {Space::Private, Space::Global, Space::Constant, Space::Local, Space::Generic}) {
      if (name == toText(Type::pointer(space))) return Type::pointer(space);
    }
    const size_t x = name.find('x');
    for (Type lane : {boolean, i8, i16, i32, i64, f16, f32, f64}) {
      if (name.substr(0, x) == toText(lane))
        return x == std::string::npos ? lane : lane.withLanes(std::stoi(name.substr(x + 1)));
    }
    fail("unknown type " + name);
  }

 private:
  std::string text_;
  std::deque<std::string> tokens_;
};

/// Defines every name first, then reads the rest of each line, so that anything may be named before its line.
class Parser {
 public:
  explicit Parser(Module& module) : module_(module) {}

  void parse(std::string_view text) {
    std::istringstream stream{std::string(text)};
    for (std::string raw; std::getline(stream, raw);) {
      Line line(raw);
      if (line.peek().empty() || line.peek() == "}") continue;
      Value* defined = define(line);
      pending_.push_back({line, defined, function_});
    }
    for (Pending& pending : pending_) {
      function_ = pending.function;
      if (auto* variable = pending.value->as<Variable>()) finish(pending.line, *variable);
      if (auto* block = pending.value->as<Block>()) finish(pending.line, *block);
      if (auto* instruction = pending.value->as<Instruction>()) finish(pending.line, *instruction);
      if (!pending.line.peek().empty()) pending.line.fail("unexpected " + pending.line.peek());
    }
  }

 private:
  struct Pending {
    Line line;
    Value* value;
    Function* function;
  };

  Value*& named(const std::string& name) { return names_[{name[0] == '@' ? nullptr : function_, name}]; }

  Value* defineFunction(Line& line) {
    const bool isKernel = line.take() == "kernel";
    const std::string name = line.take();
    function_ = module_.addFunction(name.substr(1), voidType);
    function_->isKernel = isKernel;
    while (!line.accept(")")) {
      Value*& argument = named(line.take());
      argument = function_->addArgument(line.type());
    }
    while (!line.accept("{")) {
      if (line.accept("inline")) {
        function_->inlining = Function::Inlining::Always;
      } else if (line.accept("noinline")) {
        function_->inlining = Function::Inlining::Never;
      } else {
        function_->returnType = line.type();
      }
    }
    return named(name) = function_;
  }

  Value* define(Line& line) {
    if (line.peek() == "kernel" || line.peek() == "function") return defineFunction(line);
    if (line.accept("variable")) {
      const std::string name = line.take();
      return named(name) = module_.addVariable(name.substr(1), line.type().space, 0, 1);
    }
    if (function_ == nullptr) line.fail("code outside a function");
    if (line.peek()[0] == '^') return named(line.take()) = function_->addBlock();
    const std::string name = line.peek()[0] == '%' ? line.take() : "%";
    const Type type = name == "%" ? voidType : line.type();
    for (const OpInfo& entry : allOps()) {
      if (function_->blocks().empty() || !line.accept(entry.name)) continue;
      Instruction* instruction = module_.create(entry.op, type);
      instruction->moveTo(function_->blocks().back());
      return named(name) = instruction;
    }
    line.fail("unknown operation, or no block");
  }

  static uint64_t lane(Line& line, Type type) {
    const bool isDecimalFloat = type.isFloat() && !line.peek().starts_with("0x");
    return isDecimalFloat ? floatToBits(std::stod(line.take()), type.bits) : line.number();
  }

  Value* operand(Line& line) {
    if (line.peek().find_first_of("%@^") == 0) {
      const std::string name = line.take();
      if (named(name) == nullptr) line.fail("unknown name " + name);
      return named(name);
    }
    const Type type = line.type();
    if (line.accept("undef")) return module_.undefined(type);
    if (!line.accept("<")) return module_.constant(type, lane(line, type));
    std::vector<uint64_t> lanes;
    while (!line.accept(">")) lanes.push_back(lane(line, type));
    if (lanes.size() != type.lanes) line.fail("the wrong number of lanes");
    return module_.constantLanes(type, lanes);
  }

  void finish(Line& line, Variable& variable) {
    if (line.accept("size")) variable.size = line.number();
    if (line.accept("align")) variable.alignment = line.number();
    const std::string hex = line.accept("bytes") ? line.take() : "";
    for (size_t at = 0; at < hex.size(); at += 2)
      variable.bytes.push_back(std::stoi(hex.substr(at, 2), nullptr, 16));
    while (line.accept("relocation"))
      variable.relocations.push_back({line.number(), operand(line)->as<Variable>()});
    if (line.accept("element")) variable.element = line.type();
    while (line.accept("plus")) variable.sizeConstants.push_back(line.number());
    variable.isAliasedView = line.accept("aliased");
    variable.isLibraryTable = line.accept("table");
  }

  void finish(Line& line, Block& block) {
    if (line.accept("merge")) block.merge = operand(line)->as<Block>();
    if (line.accept("continue")) block.continueTarget = operand(line)->as<Block>();
    if (line.accept("unroll"))
      block.loopHint = {LoopHint::Kind::Unroll, static_cast<uint32_t>(line.number())};
    if (line.accept("nounroll")) block.loopHint.kind = LoopHint::Kind::DontUnroll;
  }

  void finish(Line& line, Instruction& instruction) {
    while (!line.peek().empty()) {
      const auto flag = std::ranges::find(flagNames(), line.peek(), &FlagName::name);
      if (flag != flagNames().end() && line.accept(flag->name)) {
        instruction.set(flag->flag);
      } else if (line.accept("[")) {
        while (!line.accept("]")) instruction.literals.push_back(line.number());
      } else {
        instruction.addOperand(operand(line));
      }
    }
  }

  Module& module_;
  Function* function_ = nullptr;
  std::map<std::pair<Function*, std::string>, Value*> names_;
  std::vector<Pending> pending_;
};

}  // namespace

void parseIr(std::string_view text, ir::Module& module) { Parser(module).parse(text); }

}  // namespace scoria::test
