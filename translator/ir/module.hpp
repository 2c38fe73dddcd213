#pragma once

// The SSA IR. A Module owns every value in it until it dies, so a pointer to an erased value stays valid.
// Reading a module changes nothing in it, so threads may share a const one.

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "translator/ir/op.hpp"
#include "translator/ir/small_vector.hpp"
#include "translator/ir/type.hpp"

namespace scoria::ir {

class Block;
class Function;
class Instruction;
class Module;

/// A view of a braced list, a vector or a span, for parameters only.
template <class T>
struct List : std::span<const T> {
  List() = default;
  List(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
  List(const std::vector<T>& items) : std::span<const T>(items) {}
  template <uint32_t Few>
  List(const SmallVector<T, Few>& items) : std::span<const T>(items.begin(), items.size()) {}
  List(std::span<const T> items) : std::span<const T>(items) {}
};

struct Use {
  Instruction* user;
  uint32_t operand;
};

class Value {
 public:
  enum class Kind : uint8_t { Constant, Undefined, Variable, Argument, Instruction, Block, Function };

  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;
  virtual ~Value() = default;

  Kind kind() const { return kind_; }
  Type type() const { return type_; }
  /// For a pass that is about to make the users agree.
  void setType(Type type) { type_ = type; }
  /// Distinct within the module and below Module::valueCount().
  uint32_t id() const { return id_; }

  /// This as a T, or null.
  template <class T>
  T* as() {
    return kind_ == T::valueKind ? static_cast<T*>(this) : nullptr;
  }
  template <class T>
  const T* as() const {
    return kind_ == T::valueKind ? static_cast<const T*>(this) : nullptr;
  }
  /// This as an instruction of the given operation, or null.
  Instruction* as(Op op);
  const Instruction* as(Op op) const { return const_cast<Value*>(this)->as(op); }
  bool isUndefined() const { return kind_ == Kind::Undefined; }

  /// In no particular order. Changing an operand changes this list, so copy it before a loop that does.
  const SmallVector<Use, 2>& uses() const { return uses_; }
  void replaceAllUsesWith(Value* replacement);

 protected:
  Value(Kind kind, Type type) : kind_(kind), type_(type) {}

 private:
  friend class Instruction;
  friend class Module;
  Kind kind_;
  Type type_;
  uint32_t id_ = 0;
  SmallVector<Use, 2> uses_;
};

/// Interned: equal constants of a module are one object.
class Constant : public Value {
 public:
  static constexpr Kind valueKind = Kind::Constant;

  /// A lane's bits, zero-extended.
  uint64_t bits(unsigned lane = 0) const { return lanes_[lane]; }
  int64_t signedValue(unsigned lane = 0) const {
    const unsigned spare = 64U - type().bits;
    return static_cast<int64_t>(lanes_[lane] << spare) >> spare;
  }
  double floatValue(unsigned lane = 0) const;
  const std::vector<uint64_t>& lanes() const { return lanes_; }
  /// Whether every lane holds the low bits of `bits`.
  bool isAll(uint64_t bits) const;

 private:
  friend class Module;
  Constant(Type type, std::vector<uint64_t> lanes) : Value(valueKind, type), lanes_(std::move(lanes)) {}
  std::vector<uint64_t> lanes_;
};

enum class Linkage : uint8_t { Internal, Exported, Imported, LinkOnce };

/// An object outside any function; its value is its address.
class Variable : public Value {
 public:
  static constexpr Kind valueKind = Kind::Variable;

  /// The 64 bits at `offset` start as an addend, to which the address of `target` is added.
  struct Relocation {
    uint64_t offset;
    Variable* target;
  };

  std::string name;
  Linkage linkage = Linkage::Internal;
  uint64_t size = 0;
  uint64_t alignment = 1;
  std::vector<uint8_t> bytes;  ///< Global and constant: the first bytes; the rest start as zero.
  std::vector<Relocation> relocations;
  bool isLibraryTable = false;  ///< Belongs to the built-in library rather than the program.

  /// Once local and private memory is lowered, a variable is an array of this type, reached through Element.
  Type element;
  /// Local: specialisation constants whose values, each rounded up to `alignment`, add to `size`.
  std::vector<uint32_t> sizeConstants;
  /// Local: all such arrays start at the same byte (VK_KHR_workgroup_memory_explicit_layout).
  bool isAliasedView = false;

 private:
  friend class Module;
  explicit Variable(Space space) : Value(valueKind, Type::pointer(space)) {}
};

class Argument : public Value {
 public:
  static constexpr Kind valueKind = Kind::Argument;
  Function* function() const { return function_; }
  unsigned index() const { return index_; }

 private:
  friend class Module;
  Argument(Type type, Function* function, unsigned index)
      : Value(valueKind, type), function_(function), index_(index) {}
  Function* function_;
  unsigned index_;
};

class Instruction : public Value {
 public:
  static constexpr Kind valueKind = Kind::Instruction;

  Op op;
  uint16_t flags = 0;
  uint32_t location = 0;  ///< An index of the program's source locations, where those are kept; 0 for none.
  SmallVector<uint64_t, 1> literals;

  bool has(Flag flag) const { return (flags & static_cast<uint16_t>(flag)) != 0; }
  Instruction* set(Flag flag, bool present = true) {
    flags = present ? flags | static_cast<uint16_t>(flag) : flags & ~static_cast<uint16_t>(flag);
    return this;
  }
  template <class T>
  T literal(size_t index) const {
    return static_cast<T>(literals[index]);
  }

  const SmallVector<Value*, 4>& operands() const { return operands_; }
  Value* operand(size_t index) const { return operands_[index]; }
  void setOperand(size_t index, Value* value);
  void addOperand(Value* value);
  void setOperands(List<Value*> values);

  /// Of a Phi. Removing an entry moves the last one into its place.
  size_t incomingCount() const { return operands_.size() / 2; }
  Value* incomingValue(size_t index) const { return operands_[2 * index]; }
  Block* incomingBlock(size_t index) const;
  Value* incomingFrom(const Block* predecessor) const;  ///< Null if there is no such entry.
  void addIncoming(Value* value, Block* predecessor);
  void removeIncoming(const Block* predecessor);

  /// Of a Call.
  Function* callee() const;

  bool isTerminator() const { return hasTrait(op, trait::Terminator); }
  /// Whether it may be moved, or merged with one alike.
  bool isPure() const;
  /// Whether it must stay though nothing uses its result.
  bool hasEffects() const;

  Block* block() const { return block_; }  ///< Null once erased.
  Instruction* previous() const { return previous_; }
  Instruction* next() const { return next_; }
  /// Moves it, from wherever it is, into `block` before `position`, or to the end if that is null.
  void moveTo(Block* block, Instruction* position = nullptr);
  /// Unlinks it and drops its operands.
  void erase();
  void replaceWith(Value* replacement) {
    replaceAllUsesWith(replacement);
    erase();
  }

 private:
  friend class Module;
  Instruction(Op operation, Type type) : Value(valueKind, type), op(operation) {}
  void unlink();
  void dropUse(size_t index);
  void dropLastOperand();

  Block* block_ = nullptr;
  Instruction* previous_ = nullptr;
  Instruction* next_ = nullptr;
  SmallVector<Value*, 4> operands_;
  SmallVector<uint32_t, 4> usePositions_;  ///< Where each operand's list of uses names this instruction.
};

/// What the source asks of the loop that a block heads.
struct LoopHint {
  enum class Kind : uint8_t { None, Unroll, DontUnroll };
  Kind kind = Kind::None;
  uint32_t count = 0;  ///< With Unroll: the factor, or 0 for all the way.
};

class Block : public Value {
 public:
  static constexpr Kind valueKind = Kind::Block;

  /// Steps over instructions; the current one may be erased or moved.
  class Iterator {
   public:
    explicit Iterator(Instruction* at) : at_(at), next_(at != nullptr ? at->next() : nullptr) {}
    Instruction* operator*() const { return at_; }
    Iterator& operator++() { return *this = Iterator(next_); }
    bool operator==(const Iterator& other) const { return at_ == other.at_; }

   private:
    Instruction* at_;
    Instruction* next_;
  };

  LoopHint loopHint;
  /// Set when control flow is structured: the header of a selection has a merge block, that of a loop both.
  Block* merge = nullptr;
  Block* continueTarget = nullptr;

  Function* function() const { return function_; }
  /// Distinct within the function and below Function::blockBound().
  uint32_t number() const { return number_; }
  Iterator begin() const { return Iterator(first_); }
  Iterator end() const { return Iterator(nullptr); }
  Instruction* first() const { return first_; }
  Instruction* firstAfterPhis() const;
  std::vector<Instruction*> phis() const;
  /// Null while the block is being built.
  Instruction* terminator() const { return last_ != nullptr && last_->isTerminator() ? last_ : nullptr; }

  /// Each block once. Successors are in the terminator's order, predecessors in that of their ids.
  std::vector<Block*> successors() const;
  std::vector<Block*> predecessors() const;
  /// Makes the terminator go to `to` wherever it went to `from`. Phis are the caller's to mend.
  void redirect(Block* from, Block* to);
  /// Makes this block's phis name `to` where they named `from`.
  void renamePredecessor(Block* from, Block* to);
  /// Moves all that comes before `position` into a new block, which takes over the predecessors (or the role
  /// of entry) and is returned without a terminator. This block keeps the rest, so that a forward walk which
  /// splits again and again takes linear time.
  Block* splitOffHead(Instruction* position);

 private:
  friend class Function;
  friend class Instruction;
  friend class Module;
  Block(Function* function, uint32_t number)
      : Value(valueKind, voidType), function_(function), number_(number) {}
  Function* function_;
  uint32_t number_;
  Instruction* first_ = nullptr;
  Instruction* last_ = nullptr;
};

class Function : public Value {
 public:
  static constexpr Kind valueKind = Kind::Function;
  enum class Inlining : uint8_t { Default, Always, Never };

  std::string name;
  Type returnType;
  Linkage linkage = Linkage::Internal;
  Inlining inlining = Inlining::Default;
  bool isKernel = false;

  Module& module() const { return *module_; }
  const std::vector<Argument*>& arguments() const { return arguments_; }
  Argument* addArgument(Type type);
  void dropArguments() { arguments_.clear(); }  ///< Nothing may use them.

  /// The entry, which has no predecessors, then the others in no particular order. None in a declaration.
  const std::vector<Block*>& blocks() const { return blocks_; }
  Block* entry() const { return blocks_.front(); }
  Block* addBlock();
  uint32_t blockBound() const { return blockBound_; }
  /// Keeps only `kept`, in that order. The others' instructions are erased, what still used them uses an
  /// undefined value, and phis forget them.
  void keepBlocks(std::vector<Block*> kept);

 private:
  friend class Block;
  friend class Module;
  explicit Function(Module* module) : Value(valueKind, voidType), module_(module) {}
  Module* module_;
  std::vector<Argument*> arguments_;
  std::vector<Block*> blocks_;
  uint32_t blockBound_ = 0;
};

class Module {
 public:
  Module();
  ~Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const std::vector<Function*>& functions() const { return functions_; }
  const std::vector<Variable*>& variables() const { return variables_; }
  /// The first kernel: the only one in a module that is being translated.
  Function* kernel() const;
  Function* addFunction(std::string name, Type returnType);
  Variable* addVariable(std::string name, Space space, uint64_t size, uint64_t alignment);
  /// Removes them from the module, with the functions' bodies. Nothing that stays may use them.
  void erase(List<Function*> functions);
  void erase(List<Variable*> variables);

  /// Every lane holds the low bits of `bits`.
  Constant* constant(Type type, uint64_t bits);
  Constant* constantLanes(Type type, List<uint64_t> lanes);
  Value* undefined(Type type);
  /// An instruction that is in no block yet.
  Instruction* create(Op op, Type type, List<Value*> operands = {}, List<uint64_t> literals = {});

  uint32_t valueCount() const { return static_cast<uint32_t>(values_.size()); }

 private:
  friend class Function;
  struct Storage;
  template <class T, class... Arguments>
  T* make(Arguments&&... arguments);

  std::unique_ptr<Storage> storage_;
  std::vector<Value*> values_;
  std::vector<Function*> functions_;
  std::vector<Variable*> variables_;
};

inline Instruction* Value::as(Op op) {
  Instruction* instruction = as<Instruction>();
  return instruction != nullptr && instruction->op == op ? instruction : nullptr;
}

/// A table by value of one module; absent entries read as T{}. It costs memory for the whole module, so
/// make one for each pass, not for each function.
template <class T>
class ValueMap {
 public:
  /// The reference lasts until the next call.
  T& operator[](const Value* value) {
    if (value->id() >= entries_.size()) entries_.resize(value->id() + value->id() / 2 + 16);
    return entries_[value->id()].value;
  }
  T get(const Value* value) const {
    return value->id() < entries_.size() ? entries_[value->id()].value : T{};
  }

 private:
  struct Entry {
    T value{};
  };
  std::vector<Entry> entries_;
};

}  // namespace scoria::ir
