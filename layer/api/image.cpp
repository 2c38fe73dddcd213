#include "layer/core/image.hpp"

#include <bit>

#include "layer/api/external_memory.hpp"
#include "layer/api/guard.hpp"
#include "layer/api/info.hpp"
#include "layer/api/memory.hpp"
#include "layer/core/image_limits.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Image;
using core::ImageShape;
using core::Memory;
using formats::Format;

namespace {

bool isImageType(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

bool offers(const core::Device& device, const Format& format, cl_mem_object_type type, cl_mem_flags flags) {
  // Only OpenGL can give content to an image with a stencil.
  return format.packing != formats::Packing::DepthStencil &&
         core::supportsFormat(device, format, type, flags);
}

const Format& checkedFormat(const cl_image_format* given) {
  require(given && formats::isDefined(given->image_channel_order, given->image_channel_data_type),
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "image_format is null, or its order and type do not go together");
  const Format* format = formats::find(given->image_channel_order, given->image_channel_data_type);
  require(format != nullptr, CL_IMAGE_FORMAT_NOT_SUPPORTED, "Vulkan has no such image format");
  return *format;
}

ImageShape checkedShape(const cl_image_desc& descriptor) {
  const auto checkedSize = [](size_t size) {
    require(size != 0 && size <= INT32_MAX, CL_INVALID_IMAGE_SIZE, "a size of the image is 0, or too large");
    return static_cast<uint32_t>(size);
  };
  const cl_mem_object_type type = descriptor.image_type;
  const bool isFlat = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  ImageShape shape{.dimensions = type == CL_MEM_OBJECT_IMAGE3D ? 3U
                                 : isFlat                      ? 2U
                                                               : 1U,
                   .arrayed = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY,
                   .width = checkedSize(descriptor.image_width),
                   .levels = std::max(descriptor.num_mip_levels, 1U)};
  if (shape.dimensions > 1) shape.height = checkedSize(descriptor.image_height);
  if (shape.dimensions > 2) shape.depth = checkedSize(descriptor.image_depth);
  if (shape.arrayed) shape.layers = checkedSize(descriptor.image_array_size);
  require(descriptor.num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR, "num_samples is not 0");
  require(std::cmp_less_equal(shape.levels, std::bit_width(shape.width | shape.height | shape.depth)),
          CL_INVALID_IMAGE_DESCRIPTOR, "an image of this size cannot have so many mip levels");
  return shape;
}

void requireDevice(const core::Context& context, const Memory::Description& description,
                   const Image::Geometry& geometry) {
  bool fits = false;
  for (const core::Device* device : context.devices()) {
    if (!core::ImageLimits(*device).allow(description.type, geometry.shape)) continue;
    if (offers(*device, *geometry.format, description.type, description.flags)) return;
    fits = true;
  }
  require(fits, CL_INVALID_IMAGE_SIZE, "the image exceeds the sizes that the context's devices allow");
  fail(CL_IMAGE_FORMAT_NOT_SUPPORTED,
       "no device of the context supports the format with this type and these flags");
}

core::Layout checkedPitches(const cl_image_desc& descriptor, const Image::Geometry& geometry, bool hasContent,
                            cl_int code) {
  const uint32_t texelBytes = geometry.format->texelBytes;
  const size_t slicePitch = geometry.shape.hasSlices() ? descriptor.image_slice_pitch : 0;
  require(hasContent || (descriptor.image_row_pitch | slicePitch) == 0, code,
          "an image without content has a pitch");
  const core::Layout layout = checkedHostLayout(geometry.shape.box().extent(texelBytes),
                                                descriptor.image_row_pitch, slicePitch, code);
  require(layout.rowPitch % texelBytes == 0 && layout.slicePitch % layout.rowPitch == 0, code,
          "the row pitch must be a multiple of the texel size, and the slice pitch of the row pitch");
  return layout;
}

size_t sizeOf(const Image::Geometry& geometry) {
  const ImageShape& shape = geometry.shape;
  const uint32_t texelBytes = geometry.format->texelBytes;
  if (shape.dimensions == 1 && !shape.arrayed && shape.levels == 1) return size_t{shape.width} * texelBytes;
  size_t size = geometry.layout.slicePitch * shape.box().size[2];
  for (uint32_t level = 1; level < shape.levels; ++level) size += shape.box(level).extent(texelBytes).bytes();
  return size;
}

/// The object that an image is to be a view of, if any.
Memory* checkedParent(const core::Context& context, const cl_image_desc& descriptor) {
  const cl_mem_object_type type = descriptor.image_type;
  if (!descriptor.mem_object && type != CL_MEM_OBJECT_IMAGE1D_BUFFER) return nullptr;
  Memory& parent = checked<Memory>(descriptor.mem_object, CL_INVALID_IMAGE_DESCRIPTOR);
  require(&parent.context() == &context, CL_INVALID_IMAGE_DESCRIPTOR,
          "mem_object belongs to another context");
  const bool overBuffer = parent.type() == CL_MEM_OBJECT_BUFFER;
  require(type == CL_MEM_OBJECT_IMAGE2D ? overBuffer || parent.type() == type
                                        : overBuffer && type == CL_MEM_OBJECT_IMAGE1D_BUFFER,
          CL_INVALID_IMAGE_DESCRIPTOR, "an image of this type cannot be made over this mem_object");
  return &parent;
}

void checkReinterpretation(const Image& parent, const cl_image_desc& descriptor,
                           const Image::Geometry& geometry) {
  require(geometry.shape == parent.shape() &&
              (descriptor.image_row_pitch == 0 || descriptor.image_row_pitch == parent.layout().rowPitch),
          CL_INVALID_IMAGE_DESCRIPTOR, "an image over an image must have its size, levels and pitch");
  require(geometry.format == &parent.format() || geometry.format == formats::counterpart(parent.format()),
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "an image over an image may differ only in being sRGB, or depth");
  require(geometry.format->packing == parent.format().packing || parent.buffer() ||
              core::importingDevices(parent).empty(),
          CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "an image that is imported from an opaque file has no sRGB counterpart");
}

/// `pitchError` is the code for a pitch that breaks the rules.
core::Ref<Image> createImage(cl_context contextHandle, const cl_mem_properties* properties,
                             cl_mem_flags flags, const cl_image_format* format,
                             const cl_image_desc* descriptor, void* hostPointer,
                             cl_int pitchError = CL_INVALID_IMAGE_DESCRIPTOR) {
  core::Context& context = checked<core::Context>(contextHandle);
  const PropertyList list(properties, CL_INVALID_PROPERTY,
                          {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR},
                          {CL_MEM_DEVICE_HANDLE_LIST_KHR});
  const std::optional<core::MemoryImport> source = checkedImport(context, list, flags);
  Image::Geometry geometry{.format = &checkedFormat(format)};
  require(descriptor && isImageType(descriptor->image_type), CL_INVALID_IMAGE_DESCRIPTOR,
          "image_desc is null, or its type is not a type of image");
  Memory* const parent = checkedParent(context, *descriptor);
  require(!parent || !source, CL_INVALID_IMAGE_DESCRIPTOR, "an imported image takes no mem_object");

  // This flag says something only to clGetSupportedImageFormats.
  flags &= ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE};
  Memory::Description description{
      .type = descriptor->image_type,
      .flags = parent ? checkedViewFlags(flags, *parent) : checkedMemoryFlags(flags, hostPointer)};
  require(!parent || !hostPointer, CL_INVALID_HOST_PTR,
          "an image over another memory object takes no host_ptr");
  if ((description.flags & CL_MEM_USE_HOST_PTR) != 0)
    description.hostPointer = parent ? parent->hostPointer() : hostPointer;
  description.properties = list.copy();

  geometry.shape = checkedShape(*descriptor);
  geometry.statedLevels = descriptor->num_mip_levels;
  const bool overBuffer = parent && parent->type() == CL_MEM_OBJECT_BUFFER;
  require(geometry.shape.levels == 1 || !(hostPointer || overBuffer), CL_INVALID_IMAGE_DESCRIPTOR,
          "an image with mip levels can have no host_ptr or buffer");
  requireDevice(context, description, geometry);
  if (parent && !overBuffer) {
    checkReinterpretation(static_cast<Image&>(*parent), *descriptor, geometry);
    geometry.layout = static_cast<Image&>(*parent).layout();
  } else {
    geometry.layout = checkedPitches(*descriptor, geometry, hostPointer || parent || source,
                                     parent ? CL_INVALID_IMAGE_FORMAT_DESCRIPTOR : pitchError);
  }
  description.size = sizeOf(geometry);
  if (source) return core::importImage(context, std::move(description), geometry, *source);
  if (!parent) return core::make<Image>(context, std::move(description), geometry, hostPointer);
  require(!overBuffer || description.size <= parent->size(), CL_INVALID_IMAGE_SIZE,
          "the buffer is too small for the image");
  return core::make<Image>(*parent, std::move(description), geometry);
}

}  // namespace

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* descriptor, void* hostPointer, cl_int* code) {
  return guarded(code, [&] { return createImage(context, nullptr, flags, format, descriptor, hostPointer); });
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* descriptor, void* hostPointer, cl_int* code) {
  return guarded(code,
                 [&] { return createImage(context, properties, flags, format, descriptor, hostPointer); });
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t rowPitch, void* hostPointer, cl_int* code) {
  return guarded(code, [&] {
    const cl_image_desc descriptor{CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, rowPitch};
    return createImage(context, nullptr, flags, format, &descriptor, hostPointer, CL_INVALID_IMAGE_SIZE);
  });
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t depth, size_t rowPitch, size_t slicePitch, void* hostPointer,
                       cl_int* code) {
  return guarded(code, [&] {
    checked<core::Context>(context);
    require(depth > 1, CL_INVALID_IMAGE_SIZE, "image_depth must be more than 1");
    const cl_image_desc descriptor{CL_MEM_OBJECT_IMAGE3D, width, height, depth, 1, rowPitch, slicePitch};
    return createImage(context, nullptr, flags, format, &descriptor, hostPointer, CL_INVALID_IMAGE_SIZE);
  });
}

cl_int clGetSupportedImageFormats(cl_context handle, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint capacity, cl_image_format* list, cl_uint* countOut) {
  return guarded([&] {
    const core::Context& context = checked<core::Context>(handle);
    checkMemoryFlags(flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE});
    require(isImageType(type), CL_INVALID_VALUE, "image_type is not a type of image");
    require(capacity != 0 || !list, CL_INVALID_VALUE, "there is no room for the formats");
    cl_uint count = 0;
    for (const Format& format : formats::all()) {
      const auto offered = [&](const core::Device* device) { return offers(*device, format, type, flags); };
      if (std::ranges::none_of(context.devices(), offered)) continue;
      if (list && count < capacity) list[count] = {format.order.value, format.type.value};
      ++count;
    }
    if (countOut) *countOut = count;
  });
}

cl_int clGetImageInfo(cl_mem handle, cl_image_info name, size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const Image& image = checked<Image>(handle);
    const ImageShape& shape = image.shape();
    const InfoReply reply(capacity, value, size);
    switch (name) {
      case CL_IMAGE_FORMAT:
        return reply.value<cl_image_format>({image.format().order.value, image.format().type.value});
      case CL_IMAGE_ELEMENT_SIZE: return reply.value<size_t>(image.format().texelBytes);
      case CL_IMAGE_ROW_PITCH: return reply.value<size_t>(image.layout().rowPitch);
      case CL_IMAGE_SLICE_PITCH:
        return reply.value<size_t>(shape.hasSlices() ? image.layout().slicePitch : 0);
      case CL_IMAGE_WIDTH: return reply.value<size_t>(shape.width);
      case CL_IMAGE_HEIGHT: return reply.value<size_t>(shape.dimensions > 1 ? shape.height : 0);
      case CL_IMAGE_DEPTH: return reply.value<size_t>(shape.dimensions > 2 ? shape.depth : 0);
      case CL_IMAGE_ARRAY_SIZE: return reply.value<size_t>(shape.arrayed ? shape.layers : 0);
      case CL_IMAGE_BUFFER:
        return reply.value<cl_mem>(image.buffer() && !image.buffer()->isInternal() ? image.buffer()->handle()
                                                                                   : nullptr);
      case CL_IMAGE_NUM_MIP_LEVELS: return reply.value<cl_uint>(image.statedLevels());
      case CL_IMAGE_NUM_SAMPLES: return reply.value<cl_uint>(shape.multisampled ? shape.samples : 0);
      default: InfoReply::unknown();
    }
  });
}
