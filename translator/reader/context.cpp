#include "translator/reader/context.hpp"

#include <algorithm>
#include <utility>

#include "translator/ir/budget.hpp"
#include "translator/reader/limits.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

using enum spv::Decoration;

constexpr spv::Decoration usedDecorations[] = {
    SpecId,         CPacked,           BuiltIn,        Constant,      SaturatedConversion,
    FuncParamAttr,  FPRoundingMode,    FPFastMathMode, NoContraction, NoSignedWrap,
    NoUnsignedWrap, LinkageAttributes, Alignment,      AlignmentId,
};

uint64_t decorationKey(uint32_t id, spv::Decoration kind) {
  return uint64_t{static_cast<uint32_t>(kind)} << 32 | id;
}

}  // namespace

Context::Context(const Binary& binary, const Input& input, ReadOptions readOptions, ir::Module& into,
                 SourceFacts& sourceFacts)
    : specializations(input.specializations),
      options(readOptions),
      module(into),
      facts(sourceFacts),
      constantExpressions(into.addFunction("constant expressions", ir::voidType)),
      b(constantExpressions->addBlock()),
      idBound_(binary.idBound()),
      slots_(1) {
  if (options.keepsLocations) lines.emplace(binary, facts.locations);
}

void Context::limit(uint64_t amount, uint64_t limit, const char* what) {
  if (amount > limit) throw Error(std::string(what) + " exceeds the limit of " + std::to_string(limit));
}

void Context::startFunction(ir::Function& function) {
  b = ir::Builder(function.addBlock());
  prologueEnd_ = b.branch(function.addBlock());
  b = ir::Builder(prologueEnd_);
  localCopies_ = {};
}

void Context::noteDecoration(const Statement& statement) {
  if (statement.op == spv::Op::OpGroupDecorate) {
    for (spv::Decoration kind : usedDecorations) {
      const Statement* shared = decoration(statement[0], kind);
      if (shared == nullptr) continue;
      for (uint32_t target : statement.operands.subspan(1))
        decorations_[decorationKey(target, kind)] = shared;
    }
    return;
  }
  const auto kind = statement.as<spv::Decoration>(1);
  if (std::ranges::find(usedDecorations, kind) == std::end(usedDecorations)) return;
  using Attribute = spv::FunctionParameterAttribute;
  if (kind == FuncParamAttr && statement.as<Attribute>(2) != Attribute::ByVal) return;
  decorations_[decorationKey(statement[0], kind)] = &statement;
}

const Statement* Context::decoration(uint32_t id, spv::Decoration kind) const {
  const auto found = decorations_.find(decorationKey(id, kind));
  return found == decorations_.end() ? nullptr : found->second;
}

uint64_t Context::declaredAlignment(uint32_t id, uint64_t natural) {
  uint64_t declared = 0;
  if (const Statement* literal = decoration(id, Alignment)) declared = (*literal)[2];
  if (const Statement* constant = decoration(id, AlignmentId)) declared = integerConstant((*constant)[2]);
  declared = ir::alignmentAt(declared, 0);  // LLVM's back end writes 128 with its sign extended from a byte.
  limit(declared, maxAlignment, "an alignment");
  return std::max(declared, natural);
}

std::string Context::name(uint32_t id) const {
  const auto found = names_.find(id);
  return found == names_.end() ? std::string() : found->second->string(1);
}

Definition& Context::slot(uint32_t id) {
  require(id != 0 && id < idBound_, "an id is out of bounds");
  if (id >= slotNumbers_.size()) {
    slotNumbers_.resize(std::min(idBound_, 2 * id + 256));
    ir::Budget::spend(std::span(slotNumbers_).size_bytes());
  }
  if (slotNumbers_[id] != 0) return slots_[slotNumbers_[id]];
  slotNumbers_[id] = static_cast<uint32_t>(slots_.size());
  return slots_.emplace_back();
}

const Definition& Context::definition(uint32_t id) {
  Definition& found = slot(id);
  if (found.unread == nullptr) return found;
  limit(++forwardDepth_, maxNesting, "the depth of forward references");
  const Statement* user = std::exchange(current, std::exchange(found.unread, nullptr));
  readGlobal(*this, *current);
  current = user;
  --forwardDepth_;
  return found;
}

void Context::define(uint32_t id, Definition::Kind kind, Object object) {
  Definition& found = slot(id);
  require(found.kind == Definition::Kind::Nothing, "its id is defined twice");
  found = {kind, nullptr, object};
}

void Context::defineType(uint32_t id, SourceType type) {
  define(id, Definition::Kind::Type, {&types_.emplace_back(std::move(type))});
}

void Context::setResult(Object object) {
  const SourceType& declared = resultType();
  requireType(object, declared);
  if (!declared.isAggregate()) object.type = &declared;
  define((*current)[1], Definition::Kind::Object, object);
}

void Context::requireType(const Object& object, const SourceType& type) const {
  const SourceType& held = *object.type;
  if (type.isAggregate()) {
    require(held.op == type.op && held.size == type.size && held.count == type.count &&
                held.depth == type.depth && held.leaves == type.leaves,
            "an aggregate is of the wrong type");
    return;
  }
  // A pointer's space may differ: built-in variables and private constants do not live where they claim to.
  const ir::Type lowered = held.isAggregate() ? ir::voidType : object.value->type();
  require(lowered == type.lowered || (lowered.isPointer() && type.lowered.isPointer()),
          "a value is of the wrong type");
}

const SourceType& Context::type(uint32_t id) {
  const Definition& found = definition(id);
  if (found.kind != Definition::Kind::Type) current->fail("%" + std::to_string(id) + " is not a type");
  return *found.object.type;
}

const SourceType& Context::valueType(uint32_t id) {
  const SourceType& found = type(id);
  require(found.hasValues(), "a type that has no values is used");
  return found;
}

const SourceType& Context::pointee(const SourceType& pointer) {
  require(pointer.op == spv::Op::OpTypePointer, "a pointer is expected");
  return valueType(pointer.pointee);
}

ir::Type Context::loweredResult() {
  const SourceType& result = resultType();
  require(!result.isAggregate(), "its result cannot be an aggregate");
  return result.lowered;
}

Object Context::object(uint32_t id) {
  const Definition& found = definition(id);
  if (found.kind == Definition::Kind::BuiltIn) return builtInAddress(*this, id);
  if (found.kind != Definition::Kind::Object) {
    current->fail("%" + std::to_string(id) + " is not a value that is defined here");
  }
  return found.object;
}

ir::Value* Context::valueOf(const Object& object) {
  require(!object.type->isAggregate(), "an operand cannot be an aggregate");
  return isInFunction() ? localCopy(object.value, 0) : object.value;
}

ir::Value* Context::localCopy(ir::Value* value, unsigned depth) {
  const auto* expression = value->as<ir::Instruction>();
  if (expression == nullptr || expression->block() != constantExpressions->entry()) return value;
  if (const auto found = localCopies_.find(value); found != localCopies_.end()) return found->second;
  limit(depth, maxNesting, "the depth of a constant expression");
  std::vector<ir::Value*> operands = expression->operands();
  for (ir::Value*& operand : operands) operand = localCopy(operand, depth + 1);
  return localCopies_[value] = ir::Builder(prologueEnd_).emitLike(*expression, value->type(), operands);
}

uint64_t Context::integerConstant(uint32_t id) {
  const auto* constant = valueOf(object(id))->as<ir::Constant>();
  require(constant != nullptr && constant->type().isInt() && !constant->type().isVector(),
          "an integer constant is expected");
  return constant->bits();
}

ir::Value* Context::valueAt(size_t index, ir::Type::Kind kind) {
  ir::Value* value = valueAt(index);
  require(value->type().kind == kind, "an operand is of the wrong type");
  return value;
}

ir::Value* Context::scalarIntegerAt(size_t index) {
  ir::Value* value = valueAt(index, ir::Type::Kind::Int);
  require(!value->type().isVector(), "an operand must be a scalar");
  return value;
}

Object Context::aggregate(const SourceType& type, std::vector<Object> items) {
  require(items.size() == type.count, "the number of members is wrong");
  for (size_t i = 0; i < items.size(); ++i) requireType(items[i], *type.member(i).type);
  ir::Budget::spend(sizeof(Members) + std::span(items).size_bytes());
  return {&type, nullptr, &members_.emplace_back(Members{std::move(items)})};
}

}  // namespace scoria::translator::reader
