#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include "tests/support/fixture.hpp"

#define EXPECT_CL(call) EXPECT_EQ(call, CL_SUCCESS)
#define ASSERT_CL(call) ASSERT_EQ(call, CL_SUCCESS)

namespace scoria::test {

using Bytes = std::vector<uint8_t>;

inline Bytes randomBytes(size_t size, unsigned seed) {
  // A short period that no pitch shares keeps this quick and still shows a misplaced byte.
  constexpr size_t period = 4099;
  std::minstd_rand random(seed + 1);
  Bytes bytes(size);
  for (size_t i = 0; i < std::min(size, period); ++i) bytes[i] = random() >> 8;
  for (size_t i = period; i < size; i += period)
    std::copy_n(bytes.data(), std::min(period, size - i), &bytes[i]);
  return bytes;
}

inline Buffer subBuffer(cl_mem parent, size_t origin, size_t size, cl_mem_flags flags = 0) {
  const cl_buffer_region region{origin, size};
  return create(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

inline cl_int statusOf(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/// Enqueues a fill with one byte.
inline Event fill(cl_command_queue queue, cl_mem memory, uint8_t value,
                  const std::vector<cl_event>& waits = {}) {
  Event event;
  check(
      clEnqueueFillBuffer(queue, memory, &value, 1, 0, info<size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE),
                          waits.size(), waits.empty() ? nullptr : waits.data(), event.out()),
      "clEnqueueFillBuffer");
  return event;
}

}  // namespace scoria::test
