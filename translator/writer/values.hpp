#pragma once

#include <map>

#include "translator/passes/translation.hpp"
#include "translator/writer/assembler.hpp"

namespace scoria::translator {

/// Gives each IR value its id, and declares the constants and what the launch provides when first used.
class Values {
 public:
  Values(Assembler& out, const Translation& translation);

  Id operator()(const ir::Value* value);
  /// The same, but an undefined value stays undefined. Elsewhere it is zero: drivers let an undefined operand
  /// spoil a whole result, of which the kernel may use the defined bits.
  Id maybeUndefined(const ir::Value* value);

  Id specConstant(uint32_t specId);
  /// Write the code for an Input or PushConstant instruction.
  void loadInput(const ir::Instruction& input);
  void loadPushConstant(const ir::Instruction& constant);

  /// What specialisation constants 0 to 2 hold unless the host sets them.
  std::array<uint32_t, 3> defaultGroupSize() const { return defaultGroupSize_; }

 private:
  Id constant(const ir::Constant& value);
  void declarePushConstants(const ir::Module& module);

  Assembler& out_;
  std::array<uint32_t, 3> defaultGroupSize_;
  ir::ValueMap<Id> ids_;
  std::map<uint32_t, Id> specConstants_;
  std::map<spv::BuiltIn, Id> inputs_;
  std::map<uint64_t, uint32_t> pushMemberAt_;
  Id pushBlock_ = 0;
};

}  // namespace scoria::translator
