#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <vector>

#include "translator/ir/module.hpp"

namespace scoria::translator {

using Id = uint32_t;

/// An operand word, from a number or any SPIR-V enumerator.
struct Word {
  template <class T>
  Word(T value) : bits(static_cast<uint32_t>(value)) {}
  uint32_t bits;
};
using Words = ir::List<Word>;

/// The words of a literal string, appended to `before`.
std::vector<Word> withString(std::vector<Word> before, std::string_view text);

/// Collects the sections of a SPIR-V 1.5 module, and declares types and constants once each.
class Assembler {
 public:
  enum class Section : uint8_t { Extensions, Imports, Entry, Names, Decorations, Globals, Code, Count };

  Id newId() { return nextId_++; }
  void append(Section section, spv::Op op, Words operands);
  /// An instruction with a type and a result; `result` is 0 for a new id.
  Id define(Section section, spv::Op op, Id type, Words operands, Id result = 0);
  Id code(spv::Op op, Id type, Words operands, Id result = 0) {
    return define(Section::Code, op, type, operands, result);
  }

  void require(spv::Capability capability, std::string_view extension = {});
  void name(Id id, std::string_view text) { append(Section::Names, spv::Op::OpName, withString({id}, text)); }
  void decorate(Words operands) { append(Section::Decorations, spv::Op::OpDecorate, operands); }
  void decorateMember(Words operands) { append(Section::Decorations, spv::Op::OpMemberDecorate, operands); }

  /// Of anything but a pointer. Integers are declared unsigned.
  Id type(ir::Type type);
  /// Declares an integer that is only loaded, stored and converted, which takes no capability for its width.
  void declareForStorage(ir::Type integer);
  Id sharedType(spv::Op op, Words operands);
  /// A type of its own, for one that will be decorated.
  Id distinctType(spv::Op op, Words operands);
  Id pointerType(spv::StorageClass storage, Id pointee) {
    return sharedType(spv::Op::OpTypePointer, {storage, pointee});
  }
  bool uses(ir::Type scalar) const { return types_.contains(scalar.key()); }

  Id sharedConstant(spv::Op op, Id type, Words operands);
  Id scalarConstant(ir::Type scalar, uint64_t bits);
  Id word(Word value) { return scalarConstant(ir::i32, value.bits); }

  /// A variable outside any function, which joins the entry point's interface.
  Id globalVariable(spv::StorageClass storage, Id pointee);
  const std::vector<Id>& interface() const { return interface_; }

  std::vector<uint32_t> finish() const;

 private:
  Id& interned(spv::Op op, Id type, Words operands);

  Id nextId_ = 1;
  std::array<std::vector<uint32_t>, static_cast<size_t>(Section::Count)> sections_;
  std::set<spv::Capability> capabilities_;
  std::set<std::string_view> extensions_;
  std::map<uint32_t, Id> types_;
  std::map<std::vector<uint32_t>, Id> interned_;
  std::vector<Id> interface_;
};

}  // namespace scoria::translator
