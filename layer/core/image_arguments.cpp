#include "layer/core/image_arguments.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp11>

#include "layer/base/settings.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/physical_device.hpp"
#include "layer/vulkan/samplers.hpp"

namespace scoria::core {
namespace {

using formats::Packing;
using translator::ImageClass;
using Channel = ImageClass::Channel;
using Kind = translator::Descriptor::Kind;

// clang-format off
#define SIZES(vulkan, bits, suffix)                                                           \
  {VK_FORMAT_R##bits##_##vulkan, spv::ImageFormat::R##bits##suffix},                          \
  {VK_FORMAT_R##bits##G##bits##_##vulkan, spv::ImageFormat::Rg##bits##suffix},                \
  {VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##vulkan, spv::ImageFormat::Rgba##bits##suffix}
constexpr std::pair<VkFormat, spv::ImageFormat> storageFormats[] = {
    SIZES(UNORM, 8, ),      SIZES(UNORM, 16, ),
    SIZES(SNORM, 8, Snorm), SIZES(SNORM, 16, Snorm),
    SIZES(SFLOAT, 16, f),   SIZES(SFLOAT, 32, f),
    SIZES(UINT, 8, ui),     SIZES(UINT, 16, ui),     SIZES(UINT, 32, ui),
    SIZES(SINT, 8, i),      SIZES(SINT, 16, i),      SIZES(SINT, 32, i),
};
#undef SIZES
// clang-format on

uint8_t spirvFormatOf(const formats::Format& format) {
  const auto* found =
      std::ranges::find_if(storageFormats, [&](const auto& row) { return format.storage == row.first; });
  require(found != std::end(storageFormats), CL_INVALID_ARG_VALUE,
          "kernels cannot write images of this format");
  return static_cast<uint8_t>(found->second);
}

std::array<uint8_t, 4> packedBitsOf(Packing packing) {
  switch (packing) {
    case Packing::Rgb565: return {5, 6, 5};
    case Packing::Rgb555: return {5, 5, 5};
    case Packing::Rgb101010: return {10, 10, 10};
    default: return {};
  }
}

/// `stored` names the colour in each of a view's channels, as in "bgra".
std::array<Channel, 4> channelsIn(std::string_view stored, cl_channel_order order) {
  const auto place = [&](char colour, Channel otherwise) {
    return stored.find(colour) == stored.npos ? otherwise : static_cast<Channel>(stored.find(colour));
  };
  const Channel absent = order == CL_LUMINANCE || order == CL_INTENSITY ? Channel::R : Channel::Zero;
  return {place('r', absent), place('g', absent), place('b', absent),
          place('a', order == CL_INTENSITY ? Channel::R : Channel::One)};
}

ImageClass::Number numberOf(const formats::Format& format) {
  if (format.numbers() == formats::Numbers::Float) return ImageClass::Number::Float;
  return format.numbers() == formats::Numbers::Signed ? ImageClass::Number::Signed
                                                      : ImageClass::Number::Unsigned;
}

/// Vulkan lets a device filter -128 before clamping it to -1, and with coarser weights or sRGB than OpenCL
/// allows. A CPU has no texture unit to gain by, and its driver's fixed-point filter is off by over a step.
bool filtersWell(const Device& device, const formats::Format& format) {
  return format.type != CL_SNORM_INT8 && format.packing != Packing::Srgb &&
         device.type() != CL_DEVICE_TYPE_CPU &&
         device.physical().properties.limits.subTexelPrecisionBits >= 8 &&
         vulkan::imageSupport(device.physical(), format).filters;
}

/// A texture unit may round each of a volume's eight weights. Between neighbours of like size and opposite
/// sign, the errors then add up to more than the 2^-7 that OpenCL's conformance tests allow.
bool filtersSlicesWell(const formats::Format& format) {
  return format.type == CL_UNORM_INT8 || format.type == CL_UNORM_INT16;
}

vulkan::Image& soleStorageOf(Image& image) {
  return image.storageFor(*image.context().devices().front(), {});
}

/// A CPU's driver makes a call for each fetch from a view, which costs several times as much as a load.
ImageClass::Rows rowsOf(Image& image) {
  const formats::Format& format = image.format();
  const auto& devices = image.context().devices();
  if (devices.size() != 1 || devices.front()->type() != CL_DEVICE_TYPE_CPU || settings().check ||
      format.packing != Packing::None || image.shape().levels != 1 || image.shape().multisampled)
    return {};
  const vulkan::Image& storage = soleStorageOf(image);
  if (storage.address() == 0) return {};
  const Layout layout = storage.hostLayout(image.shape().box());
  const uint64_t slicePitch = image.shape().box().size[2] > 1 ? layout.slicePitch : 0;
  if (((storage.address() + layout.offset) | layout.rowPitch | slicePitch) % format.texelBytes != 0)
    return {};

  using enum ImageClass::Rows::Encoding;
  const auto channels = static_cast<uint8_t>(formats::channelsOf(format.order.value).size());
  const bool isUnorm = format.type == CL_UNORM_INT8 || format.type == CL_UNORM_INT16;
  const bool isSnorm = format.type == CL_SNORM_INT8 || format.type == CL_SNORM_INT16;
  return {channels, static_cast<uint8_t>(format.texelBytes / channels),
          isUnorm   ? Unorm
          : isSnorm ? Snorm
                    : Plain};
}

}  // namespace

bool isOfType(const Image& image, const translator::ImageType& type) {
  constexpr cl_mem_object_type plain[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                          CL_MEM_OBJECT_IMAGE3D};
  const cl_mem_object_type array = type.axes == 1 ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const cl_mem_object_type wanted = type.isBuffer  ? CL_MEM_OBJECT_IMAGE1D_BUFFER
                                    : type.isArray ? array
                                                   : plain[type.axes - 1];
  return image.type() == wanted && image.shape().multisampled == type.isMultisampled;
}

ImageClass classOf(Image& image, const translator::ImageType& type) {
  const formats::Format& format = image.format();
  const std::string_view stored = formats::channelsOf(format.order.value);
  ImageClass view{.number = numberOf(format),
                  .channels = channelsIn(stored, format.order.value),
                  .packedBits = packedBitsOf(format.packing),
                  .levels = static_cast<uint8_t>(image.shape().levels)};
  if (!type.writable && !type.isBuffer) {
    view.rows = rowsOf(image);
    view.filters = false;
    if (view.rows.channels != 0) return view;
    // The view has put the channels in order, but devices differ in the alpha that they give to a border.
    view.channels = {Channel::R, Channel::G, Channel::B,
                     view.channels[3] == Channel::One ? Channel::One : Channel::A};
    view.filters = std::ranges::all_of(image.context().devices(),
                                       [&](const Device* device) { return filtersWell(*device, format); });
    view.filtersSlices = type.axes < 3 || filtersSlicesWell(format);
    return view;
  }
  view.convertsSrgb = format.packing == Packing::Srgb;
  if (view.packedBits[0] != 0) {
    view.number = ImageClass::Number::Unsigned;
    view.channels = channelsIn("bgr", format.order.value);
  } else if (view.number != ImageClass::Number::Float) {
    view.integerBits = format.texelBytes * 8 / stored.size();
  }
  if (type.writable) view.storageFormat = spirvFormatOf(format);
  return view;
}

uint32_t imageParameter(const Image& image, translator::ParameterKind kind) {
  using enum translator::ParameterKind;
  switch (kind) {
    case ImageWidth: return image.shape().width;
    case ImageHeight: return image.shape().height;
    case ImageDepth: return image.shape().depth;
    case ImageLayers: return image.shape().layers;
    case ImageSamples: return image.shape().samples;
    case ImageChannelOrder: return image.format().order.value;
    default: return image.format().type.value;
  }
}

uint64_t rowsParameter(Image& image, translator::ParameterKind kind) {
  const vulkan::Image& storage = soleStorageOf(image);
  const Layout layout = storage.hostLayout(image.shape().box());
  if (kind == translator::ParameterKind::ImageAddress) return storage.address() + layout.offset;
  return kind == translator::ParameterKind::ImageRowPitch ? layout.rowPitch : layout.slicePitch;
}

std::vector<vulkan::Binding> bindingsFor(const vulkan::PhysicalDevice& device,
                                         std::span<const translator::Descriptor> descriptors) {
  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  uint32_t sampled = limits.maxPerStageDescriptorSampledImages;
  uint32_t storage = limits.maxPerStageDescriptorStorageImages;
  uint32_t samplers = limits.maxPerStageDescriptorSamplers;
  uint32_t resources = limits.maxPerStageResources;
  std::vector<vulkan::Binding> bindings;
  const auto add = [&](VkDescriptorType type, uint32_t& room) {
    require(room-- != 0 && (type == VK_DESCRIPTOR_TYPE_SAMPLER || resources-- != 0) &&
                bindings.size() < device.properties11.maxPerSetDescriptors,
            CL_OUT_OF_RESOURCES, "the kernel uses more images or samplers than the device can bind");
    bindings.push_back({type});
  };
  for (const translator::Descriptor& descriptor : descriptors) {
    switch (descriptor.kind) {
      case Kind::SampledImage: add(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, sampled); break;
      case Kind::StorageImage: add(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, storage); break;
      case Kind::UniformTexelBuffer: add(VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, sampled); break;
      case Kind::StorageTexelBuffer: add(VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, storage); break;
      case Kind::Sampler: add(VK_DESCRIPTOR_TYPE_SAMPLER, samplers); break;
    }
  }
  return bindings;
}

vulkan::Descriptor viewFor(Device& device, Image& image, const translator::Descriptor& descriptor) {
  if (descriptor.kind == Kind::SampledImage || descriptor.kind == Kind::UniformTexelBuffer)
    return image.descriptor(device, ImageView::Sampled);
  return image.descriptor(device, ImageView::Storage, descriptor.level);
}

vulkan::Descriptor samplerFor(Device& device, translator::SamplerMode mode) {
  constexpr VkSamplerAddressMode addressModes[] = {
      VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
      VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, VK_SAMPLER_ADDRESS_MODE_REPEAT,
      VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
  return {
      .sampler = device.vulkan().samplers().get(
          {.filter = VK_FILTER_LINEAR,
           .mipFilter = mode.linearMipmaps ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
           .address = addressModes[static_cast<size_t>(mode.addressing)],
           .unnormalized = !mode.normalized})};
}

}  // namespace scoria::core
