#pragma once

#include "formats/format.hpp"
#include "layer/core/device.hpp"
#include "layer/vulkan/image_shape.hpp"

namespace scoria::core {

/// The images that a device can have. Those over buffers may have any pitch and start, in whole texels.
struct ImageLimits {
  explicit ImageLimits(const Device& device);

  uint32_t size2d;  ///< Also of 1D images.
  uint32_t size3d;
  uint32_t layers;
  uint32_t bufferTexels;

  bool allow(cl_mem_object_type type, const vulkan::ImageShape& shape) const;
};

/// Whether kernels on a device can use such an image in every way that `flags` lets them.
bool supportsFormat(const Device& device, const formats::Format& format, cl_mem_object_type type,
                    cl_mem_flags flags);

}  // namespace scoria::core
