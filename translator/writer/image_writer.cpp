#include "translator/writer/image_writer.hpp"

namespace scoria::translator {
namespace {

using spv::Capability;
using spv::Decoration;
using spv::Op;

}  // namespace

ImageWriter::ImageWriter(Assembler& out, Values& values, const Translation& translation, bool usesVulkanModel)
    : out_(out),
      values_(values),
      translation_(translation),
      usesVulkanModel_(usesVulkanModel),
      bindings_(translation.reflection.descriptors.size()) {}

Id ImageWriter::imageType(const Descriptor& descriptor, const ImageType& image, Id lane) {
  if (image.isBuffer) {
    out_.require(image.writable ? Capability::ImageBuffer : Capability::SampledBuffer);
  } else if (image.axes == 1) {
    out_.require(image.writable ? Capability::Image1D : Capability::Sampled1D);
  }
  if (descriptor.storageFormat != 0) {
    out_.require(Capability::StorageImageExtendedFormats);
  } else if (image.writable) {
    out_.require(Capability::StorageImageWriteWithoutFormat);
    if (image.readable) out_.require(Capability::StorageImageReadWithoutFormat);
  }
  const spv::Dim dim = image.isBuffer ? spv::Dim::Buffer : static_cast<spv::Dim>(image.axes - 1);
  return out_.sharedType(Op::OpTypeImage, {lane, dim, 0, image.isArray || image.isMultisampled, 0,
                                           image.writable ? 2 : 1, descriptor.storageFormat});
}

ImageWriter::Binding ImageWriter::declare(const ir::Instruction& access, uint64_t index) {
  Binding& binding = bindings_.at(index);
  if (binding.variable != 0) return binding;
  const Descriptor& descriptor = translation_.reflection.descriptors[index];
  if (descriptor.kind == Descriptor::Kind::Sampler) {
    binding.type = out_.sharedType(Op::OpTypeSampler, {});
    binding.variable = out_.globalVariable(spv::StorageClass::UniformConstant, binding.type);
  } else {
    const ImageType& image = translation_.kernel.arguments[descriptor.argument].image;
    const ir::Type number = descriptor.number == ImageClass::Number::Float ? ir::f32 : ir::i32;
    const bool isSigned = descriptor.number == ImageClass::Number::Signed;
    const Id lane = isSigned ? out_.sharedType(Op::OpTypeInt, {32, 1}) : out_.type(number);
    binding.texelType =
        isSigned ? out_.sharedType(Op::OpTypeVector, {lane, 4}) : out_.type(number.withLanes(4));
    binding.type = imageType(descriptor, image, lane);
    binding.variable = out_.globalVariable(spv::StorageClass::UniformConstant, binding.type);
    if (!image.readable) out_.decorate({binding.variable, Decoration::NonReadable});
    if (access.has(ir::Flag::Coherent) && !usesVulkanModel_)
      out_.decorate({binding.variable, Decoration::Coherent});
  }
  out_.decorate({binding.variable, Decoration::DescriptorSet, 0});
  out_.decorate({binding.variable, Decoration::Binding, index});
  return binding;
}

void ImageWriter::write(const ir::Instruction& access) {
  using Mask = spv::ImageOperandsMask;
  const Binding binding = declare(access, access.literals[0]);
  const Descriptor& descriptor = translation_.reflection.descriptors[access.literals[0]];
  const ImageType& image = translation_.kernel.arguments[descriptor.argument].image;
  const bool isSigned = descriptor.number == ImageClass::Number::Signed;

  Op op = image.writable ? Op::OpImageRead : Op::OpImageFetch;
  std::vector<Word> operands{load(binding), values_(access.operand(0))};
  if (access.op == ir::Op::TexelFilter) {
    op = Op::OpImageSampleExplicitLod;
    operands[0] = out_.code(Op::OpSampledImage, out_.sharedType(Op::OpTypeSampledImage, {binding.type}),
                            {operands[0], load(declare(access, access.literals[1]))});
  }
  if (access.operands().size() > 1) {
    const Id second = values_(access.operand(1));
    if (access.op != ir::Op::TexelStore) {
      operands.insert(operands.end(), {Mask::Lod, second});
    } else {
      operands.emplace_back(isSigned ? out_.code(Op::OpBitcast, binding.texelType, {second}) : second);
    }
  }
  if (usesVulkanModel_ && access.has(ir::Flag::Coherent)) operands.emplace_back(Mask::NonPrivateTexel);

  if (access.op == ir::Op::TexelStore) {
    out_.append(Assembler::Section::Code, Op::OpImageWrite, operands);
  } else if (isSigned) {
    out_.code(Op::OpBitcast, out_.type(access.type()), {out_.code(op, binding.texelType, operands)},
              values_(&access));
  } else {
    out_.code(op, binding.texelType, operands, values_(&access));
  }
}

}  // namespace scoria::translator
