#pragma once

#include <map>

#include "translator/passes/builtins/emitter.hpp"

namespace scoria::translator::builtins {

/// Lowers the Group instructions of one kernel: those of a sub-group to Vulkan's non-uniform ones, and those
/// of a work-group to local memory and barriers.
class Groups {
 public:
  Value* lower(Emitter& e, Instruction& group);

 private:
  Value* lowerForWorkGroup(Emitter& e, const Instruction& group, Value* x);
  Value* scratch(Emitter& e, Type type, uint64_t slots);

  std::map<uint32_t, ir::Variable*> scratchByType_;
};

}  // namespace scoria::translator::builtins
