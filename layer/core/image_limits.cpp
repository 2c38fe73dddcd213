#include "layer/core/image_limits.hpp"

#include <algorithm>

#include "layer/vulkan/image.hpp"
#include "layer/vulkan/physical_device.hpp"

namespace scoria::core {

ImageLimits::ImageLimits(const Device& device) {
  const VkPhysicalDeviceLimits& limits = device.physical().properties.limits;
  size2d = std::min(limits.maxImageDimension1D, limits.maxImageDimension2D);
  size3d = limits.maxImageDimension3D;
  layers = limits.maxImageArrayLayers;
  // Kernels name texels with an int.
  bufferTexels = std::min<uint64_t>({limits.maxTexelBufferElements, device.maxAllocationSize(), INT32_MAX});
}

bool ImageLimits::allow(cl_mem_object_type type, const vulkan::ImageShape& shape) const {
  if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) return shape.width <= bufferTexels;
  return std::max({shape.width, shape.height, shape.depth}) <= (shape.dimensions == 3 ? size3d : size2d) &&
         uint64_t{shape.layers} * shape.samples <= layers;
}

bool supportsFormat(const Device& device, const formats::Format& format, cl_mem_object_type type,
                    cl_mem_flags flags) {
  if (format.isDepth() && type != CL_MEM_OBJECT_IMAGE2D && type != CL_MEM_OBJECT_IMAGE2D_ARRAY) return false;
  // A buffer view cannot decode sRGB, and a shader's decoding differs from that of every other image.
  if (format.packing == formats::Packing::Srgb && type == CL_MEM_OBJECT_IMAGE1D_BUFFER) return false;
  const vulkan::FormatSupport support = type == CL_MEM_OBJECT_IMAGE1D_BUFFER
                                            ? vulkan::texelBufferSupport(device.physical(), format)
                                            : vulkan::imageSupport(device.physical(), format);
  return support.reads && (support.writes || (flags & CL_MEM_READ_ONLY) != 0);
}

}  // namespace scoria::core
