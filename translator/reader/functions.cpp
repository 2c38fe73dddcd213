#include <algorithm>
#include <bit>
#include <queue>
#include <utility>

#include "translator/reader/limits.hpp"
#include "translator/reader/objects.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

using enum spv::Op;

template <class Mask>
bool hasBit(uint32_t bits, Mask mask) {
  return (bits & static_cast<uint32_t>(mask)) != 0;
}

ir::LoopHint loopHint(const Statement& merge) {
  using enum spv::LoopControlMask;
  using Kind = ir::LoopHint::Kind;
  const uint32_t control = merge[2];
  if (hasBit(control, DontUnroll)) return {Kind::DontUnroll};
  if (!hasBit(control, PartialCount)) return {hasBit(control, Unroll) ? Kind::Unroll : Kind::None};
  constexpr auto earlierOperands =
      static_cast<uint32_t>(DependencyLength | MinIterations | MaxIterations | IterationMultiple | PeelCount);
  const uint32_t count = merge[3 + static_cast<size_t>(std::popcount(control & earlierOperands))];
  if (count > maxUnrollCount) return {};
  return count == 1 ? ir::LoopHint{Kind::DontUnroll} : ir::LoopHint{Kind::Unroll, count};
}

/// Reads each block once a branch to it has been read. That puts definitions before their uses whatever the
/// order of the blocks, and skips those that are unreachable.
class BodyReader {
 public:
  BodyReader(Context& context, std::span<const Statement> statements)
      : c_(context),
        statements_(statements),
        function_(*context.slot(statements[0][1]).object.value->as<ir::Function>()),
        signature_(*context.slot(statements[0][1]).object.type) {}

  void read() {
    findLabels();
    if (labels_.empty()) return;
    c_.startFunction(function_);
    readParameters();
    labels_[0].block = c_.body();
    for (pending_.push(0); !pending_.empty();) {
      const size_t next = pending_.top();
      pending_.pop();
      readBlock(labels_[next]);
    }
    for (const Phi& phi : phis_) connect(phi);
  }

 private:
  struct Label {
    size_t position;
    ir::Block* block = nullptr;
    const Statement* lastPhi = nullptr;  ///< The last one that named this block.
  };
  struct Phi {
    const Statement* statement;
    Object object;  ///< The IR's phis; for a large aggregate, the address to which predecessors copy it.
  };

  void findLabels() {
    for (size_t i = 0; i < statements_.size(); ++i) {
      if (statements_[i].op != OpLabel) continue;
      if (!labelNumbers_.emplace(statements_[i][0], labels_.size()).second) {
        statements_[i].fail("its id is defined twice");
      }
      labels_.push_back({i});
    }
  }

  size_t labelNumber(uint32_t id) const {
    const auto found = labelNumbers_.find(id);
    c_.require(found != labelNumbers_.end(), "it names a block that is not in the function");
    return found->second;
  }

  ir::Block* target(uint32_t id) {
    const size_t number = labelNumber(id);
    if (labels_[number].block == nullptr) {
      labels_[number].block = function_.addBlock();
      pending_.push(number);
    }
    return labels_[number].block;
  }

  void readParameters() {
    size_t index = 0;
    for (const Statement& s : statements_.first(labels_[0].position)) {
      if (s.op != OpFunctionParameter) continue;
      c_.current = &s;
      c_.require(index < signature_.members.size(), "the function's type has fewer parameters");
      const SourceType& type = *signature_.members[index].type;
      ir::Argument* argument = function_.arguments()[index++];
      c_.setResult(type.isAggregate() ? objectIn(c_, type, argument) : Object{&type, argument});
      if (type.lowered == ir::Type::pointer(ir::Space::Private) &&
          c_.decoration(s[1], spv::Decoration::FuncParamAttr) != nullptr) {
        const SourceType& copied = c_.pointee(type);
        c_.facts.byValueParameters.push_back(
            {argument, std::max<uint64_t>(copied.size, 1), c_.declaredAlignment(s[1], copied.alignment)});
      }
    }
    if (index != signature_.members.size()) statements_[0].fail("its type has more parameters");
  }

  void readBlock(const Label& label) {
    c_.b = ir::Builder(label.block);
    setLine(nullptr);
    for (size_t at = label.position + 1; label.block->terminator() == nullptr; ++at) {
      if (at == statements_.size() || statements_[at].op == OpLabel) {
        statements_[label.position].fail("the block has no terminator");
      }
      c_.current = &statements_[at];
      readStatement(statements_[at]);
      Context::limit(c_.module.valueCount(), maxValues, "the size of the program, in instructions,");
    }
  }

  void setLine(const Statement* line) {
    if (c_.lines) c_.b.setLocation(c_.lines->locate(function_, line));
  }

  void readStatement(const Statement& s) {
    switch (s.op) {
      case OpLine: setLine(&s); break;
      case OpNoLine: setLine(nullptr); break;
      case OpPhi: readPhi(s); break;
      case OpLoopMerge: c_.b.block()->loopHint = loopHint(s); break;
      case OpBranch: c_.b.branch(target(s[0])); break;
      case OpBranchConditional: {
        ir::Block* whenTrue = target(s[1]);
        c_.b.branchIf(c_.valueAt(0), whenTrue, target(s[2]));
        break;
      }
      case OpSwitch: readSwitch(s); break;
      case OpReturn: c_.b.emit(ir::Op::Return, ir::voidType); break;
      case OpReturnValue: readReturn(); break;
      case OpUnreachable: c_.b.emit(ir::Op::Unreachable, ir::voidType); break;
      case OpFunctionCall: readCall(s); break;
      default: readOperation(c_, s);
    }
  }

  void readSwitch(const Statement& s) {
    ir::Value* selector = c_.scalarIntegerAt(0);
    const ir::Type type = selector->type();
    const size_t literalWords = type.bits > 32 ? 2 : 1;
    ir::Instruction* branch = c_.b.emit(ir::Op::Switch, ir::voidType, {selector, target(s[1])});
    for (size_t at = 2; at < s.size(); at += literalWords + 1) {
      branch->literals.push_back(s.number(at, type.bits) & type.laneMask());
      branch->addOperand(target(s[at + literalWords]));
    }
    std::vector<uint64_t> cases = branch->literals;
    std::ranges::sort(cases);
    c_.require(std::ranges::adjacent_find(cases) == cases.end(), "it has a case twice");
  }

  void readReturn() {
    const SourceType& type = *signature_.element;
    const Object result = c_.objectAt(0);
    c_.requireType(result, type);
    if (type.isAggregate()) {
      store(c_, {function_.arguments().back(), type.alignment}, result);
      c_.b.emit(ir::Op::Return, ir::voidType);
    } else {
      c_.b.emit(ir::Op::Return, ir::voidType, {c_.valueOf(result)});
    }
  }

  void readCall(const Statement& s) {
    const Definition& callee = c_.definition(s[2]);
    c_.require(callee.kind == Definition::Kind::Function, "what it calls is not a function");
    const SourceType& signature = *callee.object.type;
    c_.require(s.size() - 3 == signature.members.size(), "the number of arguments is wrong");
    std::vector<ir::Value*> arguments;
    for (const SourceType::Member& parameter : signature.members) {
      const Object argument = c_.objectAt(3 + arguments.size());
      c_.requireType(argument, *parameter.type);
      arguments.push_back(parameter.type->isAggregate() ? addressOf(c_, argument) : c_.valueOf(argument));
    }
    const SourceType& result = *signature.element;
    if (result.isAggregate()) arguments.push_back(temporary(c_, result).pointer);
    ir::Value* call = c_.b.call(callee.object.value->as<ir::Function>(), arguments);
    if (!result.hasValues()) return;
    c_.setResult(result.isAggregate() ? objectIn(c_, result, arguments.back()) : Object{&result, call});
  }

  Object emptyPhis(const SourceType& type) {
    if (!type.isAggregate()) return {&type, c_.b.phi(type.lowered)};
    return aggregateOf(c_, type,
                       [&](uint64_t, SourceType::Member member) { return emptyPhis(*member.type); });
  }

  void readPhi(const Statement& s) {
    const SourceType& type = c_.resultType();
    if (!type.isLarge()) return c_.setResult(phis_.emplace_back(Phi{&s, emptyPhis(type)}).object);
    // A second copy keeps the value while a predecessor prepares the next one.
    const Place incoming = temporary(c_, type);
    phis_.push_back({&s, {&type, incoming.pointer}});
    c_.setResult(load(c_, type, incoming));
  }

  void addIncoming(const Object& phi, const Object& value, ir::Block* from) {
    const SourceType& type = *phi.type;
    c_.requireType(value, type);
    if (type.isLarge()) return store(c_, {phi.value, type.alignment}, value);
    if (!type.isAggregate()) return phi.value->as<ir::Instruction>()->addIncoming(c_.valueOf(value), from);
    for (uint64_t i = 0; i < type.count; ++i) addIncoming(memberOf(c_, phi, i), memberOf(c_, value, i), from);
  }

  void connect(const Phi& phi) {
    const Statement& s = *phi.statement;
    c_.current = &s;
    for (size_t at = 2; at < s.size(); at += 2) {
      Label& from = labels_[labelNumber(s[at + 1])];
      if (from.block == nullptr || std::exchange(from.lastPhi, &s) == &s) continue;
      c_.b = ir::Builder(from.block->terminator());
      addIncoming(phi.object, c_.objectAt(at), from.block);
    }
  }

  Context& c_;
  std::span<const Statement> statements_;
  ir::Function& function_;
  const SourceType& signature_;
  std::vector<Label> labels_;
  std::unordered_map<uint32_t, size_t> labelNumbers_;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> pending_;
  std::vector<Phi> phis_;
};

}  // namespace

void declareFunction(Context& c, const Statement& s) {
  const SourceType& signature = c.type(s[3]);
  c.require(signature.op == OpTypeFunction, "its type is not a function's");
  ir::Function* function = c.module.addFunction({}, signature.element->lowered);
  readLinkage(c, s[1], function->name, function->linkage);
  if (hasBit(s[2], spv::FunctionControlMask::Inline)) function->inlining = ir::Function::Inlining::Always;
  if (hasBit(s[2], spv::FunctionControlMask::DontInline)) function->inlining = ir::Function::Inlining::Never;
  for (const SourceType::Member& parameter : signature.members)
    function->addArgument(parameter.type->passed());
  // An aggregate is returned through one more argument.
  if (signature.element->isAggregate()) function->addArgument(signature.element->passed());
  c.define(s[1], Definition::Kind::Function, {&signature, function});
}

void readFunction(Context& c, std::span<const Statement> statements) {
  ir::Function& function = *c.slot(statements[0][1]).object.value->as<ir::Function>();
  try {
    BodyReader(c, statements).read();
    if (function.blocks().empty()) function.linkage = ir::Linkage::Imported;
  } catch (const Unsupported& reason) {
    function.keepBlocks({});
    // Its values are gone, and a malformed module may name them in another function.
    for (const Statement& s : statements.subspan(1)) {
      if (s.op == OpUndef || s.resultId() == 0) continue;
      Definition::Kind& kind = c.slot(s.resultId()).kind;
      if (kind == Definition::Kind::Object) kind = Definition::Kind::Nothing;
    }
    c.facts.unsupported.emplace(&function, reason.what());
  }
}

void copyByValueArguments(const SourceFacts& facts) {
  for (const auto& [argument, size, alignment] : facts.byValueParameters) {
    for (const ir::Use& use : argument->function()->uses()) {
      ir::Builder b(use.user);
      const size_t index = 1 + argument->index();
      ir::Value* copy = b.allocate(size, alignment);
      b.emit(ir::Op::MemCopy, ir::voidType, {copy, use.user->operand(index), b.constant(ir::i64, size)},
             {alignment, alignment});
      use.user->setOperand(index, copy);
    }
  }
}

}  // namespace scoria::translator::reader
