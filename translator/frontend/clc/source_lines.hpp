#pragma once

#include "translator/frontend/clc/spirv_module.hpp"

namespace llvm {
class DIFile;
class Instruction;
}  // namespace llvm

namespace scoria::clc {

/// Writes the lines of a module that has debug information, with the names and the texts of their files.
class SourceLines {
 public:
  explicit SourceLines(SpirvModule& spirv) : spirv_(spirv) {}

  /// Adds the OpLine or OpNoLine that is to stand before the instruction.
  void mark(const llvm::Instruction& instruction, Section& code);

 private:
  Id declare(const llvm::DIFile& file);

  SpirvModule& spirv_;
  llvm::DenseMap<const llvm::DIFile*, Id> files_;
};

}  // namespace scoria::clc
