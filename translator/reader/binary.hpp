#pragma once

// The framing of a SPIR-V module: its header, and its words cut into instructions.

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

namespace scoria::translator::reader {

/// One SPIR-V instruction. Reading past its end throws Error.
struct Statement {
  spv::Op op;
  std::span<const uint32_t> operands;  ///< Every word but the first: the result's type and id count too.

  size_t size() const { return operands.size(); }
  uint32_t operator[](size_t index) const {
    if (index >= operands.size()) fail("it has too few operands");
    return operands[index];
  }
  template <class T>
  T as(size_t index) const {
    return static_cast<T>((*this)[index]);
  }
  /// The literal of `bits` bits that starts at `index`.
  uint64_t number(size_t index, unsigned bits) const {
    return (*this)[index] | (bits > 32 ? uint64_t{(*this)[index + 1]} << 32 : 0);
  }
  /// The string that starts at `index`; it takes `size() / 4 + 1` operands.
  std::string string(size_t index) const;
  /// 0 if the instruction has no result.
  uint32_t resultId() const;

  [[noreturn]] void fail(const std::string& fault) const;
};

class Binary {
 public:
  /// Takes either byte order, and may keep a view of `words`. Throws Error unless they are a whole module.
  explicit Binary(std::span<const uint32_t> words);
  Binary(const Binary&) = delete;
  Binary& operator=(const Binary&) = delete;

  uint32_t idBound() const { return idBound_; }
  /// All that comes before the first function.
  std::span<const Statement> globals() const { return std::span(statements_).first(globalCount_); }
  /// Each runs from its OpFunction up to its OpFunctionEnd.
  const std::vector<std::span<const Statement>>& functions() const { return functions_; }

 private:
  void findFunctions();

  std::vector<uint32_t> swapped_;
  std::vector<Statement> statements_;
  std::vector<std::span<const Statement>> functions_;
  size_t globalCount_ = 0;
  uint32_t idBound_ = 0;
};

/// The specification's names, for messages.
std::string nameOf(spv::Op op);
std::string nameOf(spv::Capability capability);
std::string nameOf(spv::BuiltIn builtIn);
std::string nameOf(spv::StorageClass storage);

}  // namespace scoria::translator::reader
