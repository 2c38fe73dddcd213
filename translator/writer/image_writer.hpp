#pragma once

#include <vector>

#include "translator/writer/values.hpp"

namespace scoria::translator {

/// Declares the descriptors, and writes the operations on texels.
class ImageWriter {
 public:
  ImageWriter(Assembler& out, Values& values, const Translation& translation, bool usesVulkanModel);

  void write(const ir::Instruction& access);

 private:
  struct Binding {
    Id variable = 0;
    Id type = 0;
    Id texelType = 0;
  };

  Binding declare(const ir::Instruction& access, uint64_t index);
  Id imageType(const Descriptor& descriptor, const ImageType& image, Id lane);
  Id load(const Binding& binding) { return out_.code(spv::Op::OpLoad, binding.type, {binding.variable}); }

  Assembler& out_;
  Values& values_;
  const Translation& translation_;
  const bool usesVulkanModel_;
  std::vector<Binding> bindings_;
};

}  // namespace scoria::translator
