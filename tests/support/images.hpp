#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "tests/support/session.hpp"

namespace scoria::test {

using Sampler = Owned<cl_sampler, clReleaseSampler>;

using Triple = std::array<size_t, 3>;
/// With room for a mip level.
using Origin = std::array<size_t, 4>;

inline Buffer makeImage(cl_context context, cl_image_format format, cl_image_desc desc,
                        cl_mem_flags flags = 0, void* host = nullptr) {
  return create(clCreateImage, context, flags, &format, &desc, host);
}

inline std::vector<uint8_t> readImage(cl_command_queue queue, cl_mem image, const Triple& region,
                                      const Origin& origin = {}) {
  std::vector<uint8_t> bytes(region[0] * region[1] * region[2] *
                             info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE));
  check(clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, bytes.data(), 0,
                           nullptr, nullptr),
        "clEnqueueReadImage");
  return bytes;
}

inline void writeImage(cl_command_queue queue, cl_mem image, const Triple& region,
                       const std::vector<uint8_t>& bytes, const Origin& origin = {}) {
  check(clEnqueueWriteImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, bytes.data(), 0,
                            nullptr, nullptr),
        "clEnqueueWriteImage");
}

/// The region that covers the first level. Sizes that the type lacks are 0 or 1.
inline Triple regionOf(const cl_image_desc& shape) {
  const auto size = [](size_t given) { return std::max<size_t>(given, 1); };
  if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return {shape.image_width, shape.image_array_size, 1};
  return {shape.image_width, size(shape.image_height),
          size(shape.image_depth) * size(shape.image_array_size)};
}

/// A read-write image, which starts as a copy of `texels` unless that is null.
inline Buffer makeImage(const Session& session, const cl_image_format& format, const cl_image_desc& shape,
                        const void* texels = nullptr) {
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (texels ? CL_MEM_COPY_HOST_PTR : 0);
  return makeImage(session.context, format, shape, flags, const_cast<void*>(texels));
}

inline std::vector<uint8_t> readImage(const Session& session, cl_mem image, const cl_image_desc& shape) {
  return readImage(session.queue, image, regionOf(shape));
}

}  // namespace scoria::test
