#pragma once

#include <llvm/ADT/DenseMap.h>

#include "translator/frontend/clc/operation.hpp"

namespace scoria::clc {

/// Rewrites a function so that each value of certain types is held as several pieces of one simpler type.
/// It handles phis and the walk; a subclass says what the pieces are and what other instructions become.
class Splitter {
 public:
  using Pieces = llvm::SmallVector<llvm::Value*, 4>;

  explicit Splitter(llvm::Function& function) : b_(function.getContext()), function_(function) {}
  virtual ~Splitter() = default;

  /// The function must have no unreachable block.
  void run();

 protected:
  virtual bool splits(llvm::Type* type) const = 0;
  virtual bool rewrites(const llvm::Instruction& instruction) const;
  virtual Pieces splitConstant(llvm::Constant* constant) = 0;
  /// Returns the pieces of the result: for a type that is not split, the one value; for void, none.
  virtual Pieces rewrite(llvm::Instruction& instruction) = 0;

  /// For a value of a type that is not split, the value itself.
  Pieces pieces(llvm::Value* value);

  [[noreturn]] static void refuse(const llvm::Instruction& instruction);

  Builder b_;

 private:
  Pieces splitPhi(llvm::PHINode& phi);

  llvm::Function& function_;
  llvm::DenseMap<llvm::Value*, Pieces> pieces_;
};

}  // namespace scoria::clc
