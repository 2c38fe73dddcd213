#pragma once

#include <map>
#include <vector>

#include "translator/ir/builder.hpp"
#include "translator/passes/memory/pointer_flow.hpp"

namespace scoria::translator {

/// Tests for pointers whose object is unknown. Such an access passes if it lies within any object that it
/// could be meant for: one of the fault buffer's ValidRanges, or a local or private object whose address has
/// escaped.
class AddressTests {
 public:
  AddressTests(ir::Module& module, const PointerFlow& flow);

  ir::Value* isValid(ir::Builder& b, ir::Value* pointer, ir::Value* bytes);

  bool needValidRanges() const;

  /// Gives bodies to the functions that `isValid` has called. They must see other functions' private objects,
  /// so those become Variables.
  void finish();

 private:
  void define(ir::Function& test, ir::Space space);

  ir::Module& module_;
  std::vector<ir::Value*> escaped_;
  std::map<ir::Space, ir::Function*> tests_;
};

}  // namespace scoria::translator
