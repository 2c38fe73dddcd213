#include "translator/ir/module.hpp"

#include <algorithm>
#include <memory_resource>
#include <unordered_set>
#include <utility>

#include "translator/ir/budget.hpp"
#include "translator/ir/float_bits.hpp"
#include "translator/ir/pointer_table.hpp"

namespace scoria::ir {
namespace {

/// Its place in three lists, which have room to grow.
constexpr uint64_t bytesPerOperand = 2 * (sizeof(Value*) + sizeof(uint32_t) + sizeof(Use));

}  // namespace

void Value::replaceAllUsesWith(Value* replacement) {
  if (replacement == this) return;
  while (!uses_.empty()) uses_.back().user->setOperand(uses_.back().operand, replacement);
}

double Constant::floatValue(unsigned lane) const { return floatFromBits(lanes_[lane], type().bits); }

bool Constant::isAll(uint64_t bits) const {
  return std::all_of(lanes_.begin(), lanes_.end(),
                     [&](uint64_t lane) { return lane == (bits & type().laneMask()); });
}

void Instruction::dropUse(size_t index) {
  auto& uses = operands_[index]->uses_;
  const Use last = uses.back();
  uses[usePositions_[index]] = last;
  last.user->usePositions_[last.operand] = usePositions_[index];
  uses.pop_back();
}

void Instruction::dropLastOperand() {
  dropUse(operands_.size() - 1);
  operands_.pop_back();
  usePositions_.pop_back();
}

void Instruction::setOperand(size_t index, Value* value) {
  dropUse(index);
  operands_[index] = value;
  usePositions_[index] = static_cast<uint32_t>(value->uses_.size());
  value->uses_.push_back({this, static_cast<uint32_t>(index)});
}

void Instruction::addOperand(Value* value) {
  // The first few lie in the instruction itself.
  if (operands_.size() >= 4) Budget::spend(bytesPerOperand);
  usePositions_.push_back(static_cast<uint32_t>(value->uses_.size()));
  value->uses_.push_back({this, static_cast<uint32_t>(operands_.size())});
  operands_.push_back(value);
}

void Instruction::setOperands(List<Value*> values) {
  if (operands_.empty()) {
    for (Value* value : values) addOperand(value);
    return;
  }
  const std::vector<Value*> copy(values.begin(), values.end());  // `values` may view the present operands.
  while (!operands_.empty()) dropLastOperand();
  for (Value* value : copy) addOperand(value);
}

Block* Instruction::incomingBlock(size_t index) const { return operands_[2 * index + 1]->as<Block>(); }

Value* Instruction::incomingFrom(const Block* predecessor) const {
  for (size_t i = 0; i < incomingCount(); ++i) {
    if (operands_[2 * i + 1] == predecessor) return incomingValue(i);
  }
  return nullptr;
}

void Instruction::addIncoming(Value* value, Block* predecessor) {
  addOperand(value);
  addOperand(predecessor);
}

void Instruction::removeIncoming(const Block* predecessor) {
  for (size_t i = incomingCount(); i-- > 0;) {
    if (operands_[2 * i + 1] != predecessor) continue;
    setOperand(2 * i, operands_[operands_.size() - 2]);
    setOperand(2 * i + 1, operands_.back());
    dropLastOperand();
    dropLastOperand();
    return;
  }
}

Function* Instruction::callee() const { return operands_[0]->as<Function>(); }

bool Instruction::isPure() const {
  if (op == Op::OpenCL) {
    return std::none_of(operands_.begin(), operands_.end(),
                        [](Value* value) { return value->type().isPointer(); });
  }
  return hasTrait(op, trait::Pure);
}

bool Instruction::hasEffects() const {
  if (op == Op::OpenCL) return !isPure();
  return (info(op).traits & (trait::Writes | trait::Terminator)) != 0 || has(Flag::Volatile);
}

void Instruction::unlink() {
  if (block_ == nullptr) return;
  (previous_ != nullptr ? previous_->next_ : block_->first_) = next_;
  (next_ != nullptr ? next_->previous_ : block_->last_) = previous_;
  block_ = nullptr;
  previous_ = next_ = nullptr;
}

void Instruction::moveTo(Block* block, Instruction* position) {
  if (position == this) return;
  unlink();
  block_ = block;
  next_ = position;
  previous_ = position != nullptr ? position->previous_ : block->last_;
  (previous_ != nullptr ? previous_->next_ : block->first_) = this;
  (next_ != nullptr ? next_->previous_ : block->last_) = this;
}

void Instruction::erase() {
  unlink();
  while (!operands_.empty()) dropLastOperand();
}

Instruction* Block::firstAfterPhis() const {
  Instruction* at = first_;
  while (at != nullptr && at->op == Op::Phi) at = at->next();
  return at;
}

std::vector<Instruction*> Block::phis() const {
  std::vector<Instruction*> result;
  for (Instruction* at = first_; at != nullptr && at->op == Op::Phi; at = at->next()) result.push_back(at);
  return result;
}

std::vector<Block*> Block::successors() const {
  std::vector<Block*> result;
  if (terminator() == nullptr) return result;
  const bool isLarge = last_->operands().size() > 16;
  std::unordered_set<Block*> seen;
  for (Value* operand : last_->operands()) {
    Block* block = operand->as<Block>();
    if (block == nullptr) continue;
    if (isLarge ? seen.insert(block).second
                : std::find(result.begin(), result.end(), block) == result.end()) {
      result.push_back(block);
    }
  }
  return result;
}

std::vector<Block*> Block::predecessors() const {
  std::vector<Block*> result;
  for (const Use& use : uses()) {
    if (use.user->op != Op::Phi && use.user->block() != nullptr) result.push_back(use.user->block());
  }
  std::sort(result.begin(), result.end(), [](Block* a, Block* b) { return a->id() < b->id(); });
  result.erase(std::unique(result.begin(), result.end()), result.end());
  return result;
}

void Block::redirect(Block* from, Block* to) {
  for (size_t i = 0; i < last_->operands().size(); ++i) {
    if (last_->operand(i) == from) last_->setOperand(i, to);
  }
}

void Block::renamePredecessor(Block* from, Block* to) {
  for (const Use& use : std::vector<Use>(from->uses())) {
    if (use.user->op == Op::Phi && use.user->block() == this) use.user->setOperand(use.operand, to);
  }
}

Block* Block::splitOffHead(Instruction* position) {
  Block* head = function_->addBlock();
  if (function_->entry() == this) std::swap(function_->blocks_.front(), function_->blocks_.back());
  std::swap(head->loopHint, loopHint);
  while (first_ != position) first_->moveTo(head);
  for (const Use& use : std::vector<Use>(uses())) {
    if (use.user->op != Op::Phi) use.user->setOperand(use.operand, head);
  }
  return head;
}

struct Module::Storage {
  /// Values lie in the order of their making, which is mostly that in which passes visit them.
  std::pmr::monotonic_buffer_resource memory;
  PointerTable<Constant> constants;
  PointerTable<Value> undefined;
};

template <class T, class... Arguments>
T* Module::make(Arguments&&... arguments) {
  Budget::spend(sizeof(T) + sizeof(Value*));
  if (values_.size() == values_.capacity())
    values_.reserve(2 * values_.size() + 64);  // So that it gets an owner.
  T* value = new (storage_->memory.allocate(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...);
  value->id_ = valueCount();
  values_.push_back(value);
  return value;
}

Argument* Function::addArgument(Type type) {
  return arguments_.emplace_back(
      module_->make<Argument>(type, this, static_cast<unsigned>(arguments_.size())));
}

Block* Function::addBlock() { return blocks_.emplace_back(module_->make<Block>(this, blockBound_++)); }

void Function::keepBlocks(std::vector<Block*> kept) {
  if (kept.size() != blocks_.size()) {
    std::vector<bool> stays(blockBound_);
    for (const Block* block : kept) stays[block->number()] = true;
    for (Block* block : blocks_) {
      if (stays[block->number()]) continue;
      for (const Use& use : std::vector<Use>(block->uses())) {
        if (use.user->op == Op::Phi) use.user->removeIncoming(block);
      }
      for (Instruction* instruction : *block)
        instruction->replaceWith(module_->undefined(instruction->type()));
    }
  }
  blocks_ = std::move(kept);
}

Module::Module() : storage_(std::make_unique<Storage>()) {}

Module::~Module() {
  for (Value* value : values_) std::destroy_at(value);
}

Function* Module::kernel() const {
  const auto found =
      std::find_if(functions_.begin(), functions_.end(), [](Function* f) { return f->isKernel; });
  return found == functions_.end() ? nullptr : *found;
}

Function* Module::addFunction(std::string name, Type returnType) {
  Function* function = functions_.emplace_back(make<Function>(this));
  function->name = std::move(name);
  function->returnType = returnType;
  return function;
}

Variable* Module::addVariable(std::string name, Space space, uint64_t size, uint64_t alignment) {
  Variable* variable = variables_.emplace_back(make<Variable>(space));
  variable->name = std::move(name);
  variable->size = size;
  variable->alignment = alignment;
  return variable;
}

void Module::erase(List<Function*> functions) {
  for (Function* function : functions) function->keepBlocks({});
  const std::unordered_set<Function*> gone(functions.begin(), functions.end());
  std::erase_if(functions_, [&](Function* function) { return gone.contains(function); });
}

void Module::erase(List<Variable*> variables) {
  const std::unordered_set<Variable*> gone(variables.begin(), variables.end());
  std::erase_if(variables_, [&](Variable* variable) { return gone.contains(variable); });
}

Constant* Module::constant(Type type, uint64_t bits) {
  if (!type.isVector()) return constantLanes(type, {bits});
  return constantLanes(type, std::vector<uint64_t>(type.lanes, bits));
}

Constant* Module::constantLanes(Type type, List<uint64_t> lanes) {
  const uint64_t mask = type.laneMask();
  uint64_t hash = type.key();
  for (uint64_t lane : lanes) hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + (lane & mask);
  const auto same = [&](uint64_t wanted, uint64_t held) { return (wanted & mask) == held; };
  for (; Constant* held = storage_->constants.get(hash); hash = hash * 0xbf58476d1ce4e5b9 + 1) {
    if (held->type() == type && std::equal(lanes.begin(), lanes.end(), held->lanes().begin(), same))
      return held;
  }
  std::vector<uint64_t> masked(lanes.begin(), lanes.end());
  for (uint64_t& lane : masked) lane &= mask;
  return storage_->constants[hash] = make<Constant>(type, std::move(masked));
}

Value* Module::undefined(Type type) {
  Value*& value = storage_->undefined[type.key()];
  if (value == nullptr) value = make<Value>(Value::Kind::Undefined, type);
  return value;
}

Instruction* Module::create(Op op, Type type, List<Value*> operands, List<uint64_t> literals) {
  Instruction* instruction = make<Instruction>(op, type);
  instruction->setOperands(operands);
  instruction->literals.assign(literals);
  return instruction;
}

}  // namespace scoria::ir
