#include "layer/api/memory.hpp"
#include "layer/api/request.hpp"
#include "layer/base/default_arithmetic.hpp"
#include "layer/core/image_commands.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Box;
using core::Buffer;
using core::Image;
using core::Layout;
using core::Queue;

namespace {

Image& checkedImage(const Queue& queue, cl_mem handle) {
  Image& image = checkedOperand<Image>(queue, handle);
  require(image.format().packing != formats::Packing::DepthStencil, CL_INVALID_OPERATION,
          "only kernels can use an image with a stencil");
  return image;
}

/// An origin has the coordinates, then the layer if there are layers, then the level if there are levels.
Box checkedBox(const Image& image, const size_t* origin, const size_t* region) {
  require(origin && region, CL_INVALID_VALUE, "origin or region is null");
  const core::ImageShape& shape = image.shape();
  require(!shape.multisampled, CL_INVALID_OPERATION, "only kernels can use a multisampled image");
  const size_t coordinates = shape.dimensions + (shape.arrayed ? 1 : 0);
  const bool hasLevels = shape.levels > 1;
  require(!hasLevels || origin[coordinates] < shape.levels, CL_INVALID_MIP_LEVEL,
          "the image has no such mip level");

  const Box whole = shape.box(hasLevels ? origin[coordinates] : 0);
  const bool layersComeSecond = shape.dimensions == 1 && shape.arrayed;
  Box box{.level = whole.level};
  for (size_t place = 0; place < 3; ++place) {
    const size_t axis = layersComeSecond && place != 0 ? 3 - place : place;
    const size_t start = hasLevels && place == coordinates ? 0 : origin[place];
    require(
        region[place] != 0 && region[place] <= whole.size[axis] && start <= whole.size[axis] - region[place],
        CL_INVALID_VALUE, "the region is empty, or reaches outside the image");
    box.origin[axis] = start;
    box.size[axis] = region[place];
  }
  return box;
}

Layout checkedHostSide(const Image& image, const Box& box, const void* host, size_t rowPitch,
                       size_t slicePitch, vulkan::Access access) {
  require(host != nullptr, CL_INVALID_VALUE, "ptr is null");
  require(slicePitch == 0 || image.shape().hasSlices(), CL_INVALID_VALUE,
          "a 1D or 2D image takes no slice pitch");
  requireHostAccess(image, access);
  return checkedHostLayout(box.extent(image.format().texelBytes), rowPitch, slicePitch, CL_INVALID_VALUE);
}

Layout checkedBufferSide(const Image& image, const Box& box, const Buffer& buffer, size_t offset) {
  require(image.type() != CL_MEM_OBJECT_IMAGE1D_BUFFER || image.buffer() != &buffer, CL_INVALID_MEM_OBJECT,
          "the image was made over this buffer");
  const vulkan::Extent extent = box.extent(image.format().texelBytes);
  requireInside(buffer, offset, extent.bytes());
  return Layout::packed(extent, offset);
}

}  // namespace

cl_int clEnqueueReadImage(cl_command_queue queueHandle, cl_mem handle, cl_bool blocking, const size_t* origin,
                          const size_t* region, size_t rowPitch, size_t slicePitch, void* host,
                          cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Image& image = checkedImage(queue, handle);
    const Box box = checkedBox(image, origin, region);
    const Layout layout = checkedHostSide(image, box, host, rowPitch, slicePitch, vulkan::reading);
    core::enqueueRead(queue, checkedRequest(queue, CL_COMMAND_READ_IMAGE, waitCount, waits, event, blocking),
                      image, box, host, layout);
  });
}

cl_int clEnqueueWriteImage(cl_command_queue queueHandle, cl_mem handle, cl_bool blocking,
                           const size_t* origin, const size_t* region, size_t rowPitch, size_t slicePitch,
                           const void* host, cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Image& image = checkedImage(queue, handle);
    const Box box = checkedBox(image, origin, region);
    const Layout layout = checkedHostSide(image, box, host, rowPitch, slicePitch, vulkan::writing);
    core::enqueueWrite(queue,
                       checkedRequest(queue, CL_COMMAND_WRITE_IMAGE, waitCount, waits, event, blocking), host,
                       layout, image, box);
  });
}

cl_int clEnqueueCopyImage(cl_command_queue queueHandle, cl_mem sourceHandle, cl_mem destinationHandle,
                          const size_t* sourceOrigin, const size_t* destinationOrigin, const size_t* region,
                          cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Image& source = checkedImage(queue, sourceHandle);
    Image& destination = checkedImage(queue, destinationHandle);
    require(&source.format() == &destination.format(), CL_IMAGE_FORMAT_MISMATCH,
            "the images differ in format");
    const Box from = checkedBox(source, sourceOrigin, region);
    const Box to = checkedBox(destination, destinationOrigin, region);
    core::enqueueCopy(queue, checkedRequest(queue, CL_COMMAND_COPY_IMAGE, waitCount, waits, event), source,
                      from, destination, to);
  });
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queueHandle, cl_mem imageHandle, cl_mem bufferHandle,
                                  const size_t* origin, const size_t* region, size_t offset,
                                  cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Image& image = checkedImage(queue, imageHandle);
    Buffer& buffer = checkedOperand<Buffer>(queue, bufferHandle);
    const Box box = checkedBox(image, origin, region);
    const Layout layout = checkedBufferSide(image, box, buffer, offset);
    core::enqueueCopy(queue, checkedRequest(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, waitCount, waits, event),
                      image, box, buffer, layout);
  });
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queueHandle, cl_mem bufferHandle, cl_mem imageHandle,
                                  size_t offset, const size_t* origin, const size_t* region,
                                  cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Buffer& buffer = checkedOperand<Buffer>(queue, bufferHandle);
    Image& image = checkedImage(queue, imageHandle);
    const Box box = checkedBox(image, origin, region);
    const Layout layout = checkedBufferSide(image, box, buffer, offset);
    core::enqueueCopy(queue, checkedRequest(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, waitCount, waits, event),
                      buffer, layout, image, box);
  });
}

cl_int clEnqueueFillImage(cl_command_queue queueHandle, cl_mem handle, const void* color,
                          const size_t* origin, const size_t* region, cl_uint waitCount,
                          const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Image& image = checkedImage(queue, handle);
    require(color != nullptr, CL_INVALID_VALUE, "fill_color is null");
    const Box box = checkedBox(image, origin, region);
    const formats::Texel texel = [&] {
      const DefaultArithmetic arithmetic;
      return formats::encode(image.format(), color);
    }();
    core::enqueueFill(queue, checkedRequest(queue, CL_COMMAND_FILL_IMAGE, waitCount, waits, event), image,
                      box, texel);
  });
}

void* clEnqueueMapImage(cl_command_queue queueHandle, cl_mem handle, cl_bool blocking, cl_map_flags flags,
                        const size_t* origin, const size_t* region, size_t* rowPitch, size_t* slicePitch,
                        cl_uint waitCount, const cl_event* waits, cl_event* event, cl_int* code) {
  return guarded(code, [&]() -> void* {
    Queue& queue = checked<Queue>(queueHandle);
    Image& image = checkedImage(queue, handle);
    const Box box = checkedBox(image, origin, region);
    const bool hasSlices = image.shape().hasSlices();
    require(rowPitch && (slicePitch || !hasSlices), CL_INVALID_VALUE,
            "there is no place for a pitch that the image has");
    requireMapAccess(image, flags);
    const Image::Mapping mapping = core::enqueueMap(
        queue, checkedRequest(queue, CL_COMMAND_MAP_IMAGE, waitCount, waits, event, blocking), image, box,
        flags);
    *rowPitch = mapping.layout.rowPitch;
    if (slicePitch) *slicePitch = hasSlices ? mapping.layout.slicePitch : 0;
    return mapping.pointer;
  });
}
