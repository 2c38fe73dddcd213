#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "tests/support/session.hpp"

namespace scoria::test {

using Sampler = Owned<cl_sampler, clReleaseSampler>;

/// The region that covers the first level. Sizes that the type lacks are 0 or 1.
inline std::array<size_t, 3> regionOf(const cl_image_desc& shape) {
  const auto size = [](size_t given) { return std::max<size_t>(given, 1); };
  if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return {shape.image_width, shape.image_array_size, 1};
  return {shape.image_width, size(shape.image_height),
          size(shape.image_depth) * size(shape.image_array_size)};
}

/// A read-write image, which starts as a copy of `texels` unless that is null.
inline Buffer makeImage(const Session& session, const cl_image_format& format, const cl_image_desc& shape,
                        const void* texels = nullptr) {
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (texels ? CL_MEM_COPY_HOST_PTR : 0);
  return create(clCreateImage, session.context, flags, &format, &shape, const_cast<void*>(texels));
}

inline std::vector<uint8_t> readImage(const Session& session, cl_mem image, const cl_image_desc& shape) {
  const size_t origin[4] = {};
  const std::array<size_t, 3> region = regionOf(shape);
  std::vector<uint8_t> bytes(region[0] * region[1] * region[2] *
                             info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE));
  check(clEnqueueReadImage(session.queue, image, CL_TRUE, origin, region.data(), 0, 0, bytes.data(), 0,
                           nullptr, nullptr),
        "clEnqueueReadImage");
  return bytes;
}

}  // namespace scoria::test
