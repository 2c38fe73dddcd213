#pragma once

#include <array>

#include "tests/api/bytes.hpp"

namespace scoria::test {

using Triple = std::array<size_t, 3>;
/// With room for a mip level.
using Origin = std::array<size_t, 4>;

inline Buffer makeImage(cl_context context, cl_image_format format, cl_image_desc desc,
                        cl_mem_flags flags = 0, void* host = nullptr) {
  return create(clCreateImage, context, flags, &format, &desc, host);
}

inline Bytes readImage(cl_command_queue queue, cl_mem image, const Triple& region,
                       const Origin& origin = {}) {
  Bytes bytes(region[0] * region[1] * region[2] * info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE));
  check(clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, bytes.data(), 0,
                           nullptr, nullptr),
        "clEnqueueReadImage");
  return bytes;
}

inline void writeImage(cl_command_queue queue, cl_mem image, const Triple& region, const Bytes& bytes,
                       const Origin& origin = {}) {
  check(clEnqueueWriteImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, bytes.data(), 0,
                            nullptr, nullptr),
        "clEnqueueWriteImage");
}

}  // namespace scoria::test
