#pragma once

#include <map>

#include "translator/writer/values.hpp"

namespace scoria::translator {

/// Writes variables, loads, stores, atomics and barriers, in the memory model that suits the kernel.
class MemoryWriter {
 public:
  MemoryWriter(Assembler& out, Values& values, const Translation& translation);

  /// The Vulkan memory model serves kernels that synchronise, where the device has it.
  bool usesVulkanModel() const { return usesVulkanModel_; }

  /// At the start of the kernel's first block: the private arrays that no other function touches.
  void declareKernelVariables();
  void writeAccess(const ir::Instruction& access);
  void writeAtomic(const ir::Instruction& atomic);
  void writeBarrier(const ir::Instruction& barrier);

 private:
  struct Array {
    Id variable = 0;
    spv::StorageClass storage{};
  };

  Id arrayLength(const ir::Variable& variable);
  Array array(const ir::Variable& variable);
  Id globalBlockPointer(ir::Type type, bool isReadOnly, bool isCoherent, bool isStorageOnly);
  Id pointerFor(const ir::Instruction& access, ir::Type type);
  Id scope(uint64_t literal);
  Id semantics(uint64_t literal);

  Assembler& out_;
  Values& values_;
  const ir::Module& module_;
  bool usesVulkanModel_ = false;
  ir::ValueMap<Array> arrays_;
  std::map<std::tuple<uint32_t, bool, bool>, Id> globalBlocks_;
};

}  // namespace scoria::translator
