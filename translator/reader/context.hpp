#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "translator/error.hpp"
#include "translator/ir/builder.hpp"
#include "translator/reader/binary.hpp"
#include "translator/reader/source_lines.hpp"
#include "translator/reader/source_module.hpp"
#include "translator/reader/source_type.hpp"

namespace scoria::translator::reader {

/// Valid input that Scoria cannot translate.
class Unsupported : public Error {
 public:
  using Error::Error;
};

struct Members;

/// A SPIR-V value. A small aggregate has `members`. A large one has them if it is a constant, and otherwise
/// its `value` is the address of a private copy that nothing else changes. An aggregate with neither is zero.
struct Object {
  const SourceType* type = nullptr;
  ir::Value* value = nullptr;
  Members* members = nullptr;
  bool pointsIntoPacked = false;
};

struct Members {
  std::vector<Object> items;
  ir::Variable* image = nullptr;  ///< Of a large constant, once it has been needed in memory.
};

/// What an id stands for.
struct Definition {
  enum class Kind : uint8_t { Nothing, Type, Object, BuiltIn, Function, OpenClSet, IgnoredSet };
  Kind kind = Kind::Nothing;
  const Statement* unread =
      nullptr;    ///< A global that is read when its turn comes, or when it is first used.
  Object object;  ///< Of a Type, only `type`.
};

/// The state of reading one module: what its ids mean, and where code goes. Every accessor checks its
/// input, and throws an Error that names the statement being read.
class Context {
 public:
  Context(const Binary& binary, const Input& input, ReadOptions options, ir::Module& module,
          SourceFacts& facts);

  const std::span<const Specialization> specializations;
  const ReadOptions options;
  ir::Module& module;
  SourceFacts& facts;
  /// Holds the constant expressions that depend on an address; functions get their own copies.
  ir::Function* const constantExpressions;
  ir::Builder b;
  const Statement* current = nullptr;
  std::optional<SourceLines> lines;  ///< Under ReadOptions::keepsLocations.

  uint64_t initializerBytes = 0;
  uint64_t initializerElements = 0;
  ir::Variable* zeros = nullptr;  ///< A constant as long as the longest run of zeros that is copied.

  void require(bool holds, const char* fault) const {
    if (!holds) current->fail(fault);
  }
  /// Throws unless `amount` is within `limit`.
  static void limit(uint64_t amount, uint64_t limit, const char* what);

  /// Starts a function with a block for what is made once in it, which then goes on to `body`.
  void startFunction(ir::Function& function);
  ir::Block* body() const { return prologueEnd_->operand(0)->as<ir::Block>(); }
  bool isInFunction() const { return prologueEnd_ != nullptr; }

  void noteDecoration(const Statement& statement);
  /// The OpDecorate or OpDecorateId that applies to `id`, or null.
  const Statement* decoration(uint32_t id, spv::Decoration kind) const;
  /// At least `natural`.
  uint64_t declaredAlignment(uint32_t id, uint64_t natural);
  void noteName(const Statement& statement) { names_[statement[0]] = &statement; }
  std::string name(uint32_t id) const;

  /// As it is now; the reference lasts.
  Definition& slot(uint32_t id);
  /// Reads a global first if that has not happened yet.
  const Definition& definition(uint32_t id);
  void define(uint32_t id, Definition::Kind kind, Object object = {});
  void defineType(uint32_t id, SourceType type);
  /// Gives the current statement its result, which must be of the type that it declares.
  void setResult(Object object);
  void setResult(ir::Value* value) { setResult(Object{&resultType(), value}); }

  const SourceType& type(uint32_t id);
  const SourceType& valueType(uint32_t id);
  const SourceType& pointee(const SourceType& pointer);
  const SourceType& resultType() { return valueType((*current)[0]); }
  /// The result's type, which is no aggregate.
  ir::Type loweredResult();

  Object object(uint32_t id);
  /// Of an object that is no aggregate, usable in the current function.
  ir::Value* valueOf(const Object& object);
  uint64_t integerConstant(uint32_t id);
  /// The current statement's operands, by position.
  Object objectAt(size_t index) { return object((*current)[index]); }
  ir::Value* valueAt(size_t index) { return valueOf(objectAt(index)); }
  ir::Value* valueAt(size_t index, ir::Type::Kind kind);
  ir::Value* pointerAt(size_t index) { return valueAt(index, ir::Type::Kind::Pointer); }
  ir::Value* scalarIntegerAt(size_t index);

  Object aggregate(const SourceType& type, std::vector<Object> items);
  /// Throws unless `object` can stand where a `type` is wanted.
  void requireType(const Object& object, const SourceType& type) const;

 private:
  ir::Value* localCopy(ir::Value* value, unsigned depth);

  uint32_t idBound_;
  std::vector<uint32_t> slotNumbers_;  ///< By id; 0 for none.
  std::deque<Definition> slots_;
  std::deque<SourceType> types_;
  std::deque<Members> members_;
  std::unordered_map<uint64_t, const Statement*> decorations_;
  std::unordered_map<uint32_t, const Statement*> names_;
  unsigned forwardDepth_ = 0;

  ir::Instruction* prologueEnd_ = nullptr;
  std::unordered_map<const ir::Value*, ir::Value*> localCopies_;
};

}  // namespace scoria::translator::reader
