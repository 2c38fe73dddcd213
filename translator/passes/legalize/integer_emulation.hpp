#pragma once

#include <array>
#include <span>
#include <vector>

#include "translator/ir/builder.hpp"

namespace scoria::translator {

/// Replaces the integers of one width by 32-bit words throughout a module. It carries them through phis,
/// calls, vectors and casts; a subclass says how the words hold an integer, and computes with them.
class IntegerEmulation {
 public:
  /// The low word, then for 64 bits the high one. Each has as many lanes as the integer.
  using Words = std::array<ir::Value*, 2>;

  IntegerEmulation(ir::Module& module, unsigned bits) : module_(module), bits_(bits) {}
  virtual ~IntegerEmulation() = default;

  void run();

 protected:
  /// For an instruction that takes or gives the width: the words of its result, or a result of another type
  /// as the first of them, or none if the instruction was mended in place.
  virtual Words lower(ir::Builder& b, ir::Instruction& it) = 0;
  /// Between an integer's words and the scalar words that its bytes fill in memory, padded with zeros.
  virtual std::vector<ir::Value*> pack(ir::Builder& b, Words words) const = 0;
  virtual Words unpack(ir::Builder& b, std::span<ir::Value* const> packed, unsigned lanes) const = 0;

  unsigned bits() const { return bits_; }
  bool isEmulated(ir::Type type) const { return type.isInt() && type.bits == bits_; }
  ir::Type wordType(ir::Type type) const { return isEmulated(type) ? type.withBits(32) : type; }
  /// Of a value that has been lowered. Undefined ones are zero.
  Words wordsOf(const ir::Value* value) const;
  /// The same instruction on the low words, and on the high ones.
  Words onEachWord(ir::Builder& b, const ir::Instruction& it) const;

 private:
  size_t wordCount() const { return bits_ > 32 ? 2 : 1; }
  void retypeSignature(ir::Function& function);
  Words carry(ir::Builder& b, ir::Instruction& it);
  Words cast(ir::Builder& b, ir::Value* value, ir::Type type) const;
  Words call(ir::Builder& b, const ir::Instruction& it);
  Words giveBack(ir::Builder& b, ir::Instruction& it);
  ir::Value* returnSlot(ir::Builder& b, unsigned lane);

  ir::Module& module_;
  unsigned bits_;
  ir::ValueMap<Words> words_;
  ir::Variable* returnSlots_ = nullptr;  ///< A function returns one vector, so its high words go here.
};

}  // namespace scoria::translator
