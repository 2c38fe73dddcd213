#pragma once

#include <vector>

#include "translator/ir/module.hpp"
#include "translator/ir/pointer_table.hpp"

namespace scoria::ir {

/// Copies code within a module, or from one other module into it. It only reads what it copies.
class Cloner {
 public:
  /// Values that are not mapped stay as they are.
  explicit Cloner(Module& module) : module_(module), imports_(false) {}
  /// Constants, and the functions and variables that copied code reaches, are copied too, once each.
  Cloner(Module& module, const Module& source) : module_(module), imports_(&module != &source) {}

  /// From now on, copies use `copy` where the original uses `original`.
  void map(const Value* original, Value* copy) { copies_[original->id()] = copy; }
  Value* copyOf(const Value* original);

  /// Appends copies of the blocks to `into`, in the same order.
  std::vector<Block*> cloneBlocks(List<Block*> blocks, Function& into);
  /// A copy of the function with its body; from another module, with all that it reaches.
  Function* cloneFunction(const Function& function);

 private:
  Function* declare(const Function& function);

  Module& module_;
  bool imports_;
  PointerTable<Value> copies_;            ///< By the id of the original.
  std::vector<const Value*> unfinished_;  ///< Functions without their bodies, variables without relocations.
};

}  // namespace scoria::ir
