#include <array>
#include <cstring>

#include "tests/api/bytes.hpp"

namespace scoria::test {
namespace {

using Buffers = OpenClTest;
using Triple = std::array<size_t, 3>;

/// Either side of each size at which a transfer changes its route.
constexpr size_t sizes[] = {1, 7, 4096, 4100, 70'001, (1 << 20) - 1, (1 << 20) + 3, (9 << 20) + 5};

struct Box {
  Triple origin;
  size_t rowPitch;
  size_t slicePitch;

  size_t at(size_t row, size_t slice) const {
    return origin[0] + (origin[1] + row) * rowPitch + (origin[2] + slice) * slicePitch;
  }
  size_t end(const Triple& region) const { return at(region[1] - 1, region[2] - 1) + region[0]; }
};

void copyBox(const Bytes& source, const Box& from, Bytes& destination, const Box& to, const Triple& region) {
  for (size_t slice = 0; slice < region[2]; ++slice) {
    for (size_t row = 0; row < region[1]; ++row) {
      std::memcpy(&destination[to.at(row, slice)], &source[from.at(row, slice)], region[0]);
    }
  }
}

TEST_F(Buffers, TransfersOfEverySizeKeepTheirNeighbours) {
  for (const size_t size : sizes) {
    for (const size_t offset : {0, 3}) {
      for (const cl_bool blocking : {CL_FALSE, CL_TRUE}) {
        const Bytes data = randomBytes(size, size + offset);
        const Buffer memory = buffer(size + 8);
        fill(queue, memory, 0xEE);
        Bytes part(size);
        ASSERT_CL(
            clEnqueueWriteBuffer(queue, memory, blocking, offset, size, data.data(), 0, nullptr, nullptr));
        ASSERT_CL(
            clEnqueueReadBuffer(queue, memory, blocking, offset, size, part.data(), 0, nullptr, nullptr));
        Bytes expected(size + 8, 0xEE);
        std::ranges::copy(data, &expected[offset]);
        EXPECT_TRUE(read<uint8_t>(memory) == expected) << size << " at " << offset;
        EXPECT_TRUE(part == data) << size << " at " << offset;
      }
    }
  }
}

TEST_F(Buffers, WriteSeesWhatAnEarlierReadLeavesInHostMemory) {
  for (const size_t size : sizes) {
    const Buffer first = buffer(size), second = buffer(size);
    Bytes host(size);
    fill(queue, first, 7);
    ASSERT_CL(clEnqueueReadBuffer(queue, first, CL_FALSE, 0, size, host.data(), 0, nullptr, nullptr));
    fill(queue, first, 9);
    ASSERT_CL(clEnqueueWriteBuffer(queue, second, CL_FALSE, 0, size, host.data(), 0, nullptr, nullptr));
    EXPECT_TRUE(read<uint8_t>(second) == Bytes(size, 7)) << size;
  }
}

TEST_F(Buffers, BlockingWriteCompletesEarlierCommands) {
  const Buffer first = buffer(64), second = buffer(64);
  Bytes host(64), data(64, 1);
  fill(queue, first, 7);
  ASSERT_CL(clEnqueueReadBuffer(queue, first, CL_FALSE, 0, 64, host.data(), 0, nullptr, nullptr));
  ASSERT_CL(clEnqueueWriteBuffer(queue, second, CL_TRUE, 0, 64, data.data(), 0, nullptr, nullptr));
  EXPECT_EQ(host, Bytes(64, 7));
}

TEST_F(Buffers, FillsWithEveryPatternAtEveryAlignment) {
  for (size_t width = 1; width <= 128; width *= 2) {
    for (const size_t bytes : {width, 2 * width, 7 * width, 40'000 + width, (2 << 20) + 3 * width}) {
      const size_t size = bytes / width * width;
      const Bytes pattern = randomBytes(width, width);
      Bytes expected(size + 2 * width, 0xEE);
      const Buffer memory = buffer(expected);
      ASSERT_CL(clEnqueueFillBuffer(queue, memory, pattern.data(), width, width, size, 0, nullptr, nullptr));
      uint8_t* const filled = &expected[width];
      std::memcpy(filled, pattern.data(), width);
      for (size_t done = width; done < size; done *= 2)
        std::memcpy(filled + done, filled, std::min(done, size - done));
      EXPECT_TRUE(read<uint8_t>(memory) == expected) << size << " bytes by " << width;
    }
  }
}

TEST_F(Buffers, RectanglesOfEveryShape) {
  const Triple regions[] = {{1, 1, 1},   {5, 3, 2},   {1, 300, 1},   {2, 1, 90},     {3, 70, 2},
                            {13, 40, 3}, {64, 65, 1}, {701, 600, 3}, {400'000, 2, 2}};
  std::minstd_rand random(1);
  for (const Triple& region : regions) {
    for (int round = 0; round < 3; ++round) {
      const auto place = [&] {
        const size_t rowPitch = region[0] + random() % 3 * (random() % 5);
        return Box{
            {random() % 7, random() % 3, random() % 2}, rowPitch, rowPitch * (region[1] + random() % 2)};
      };
      const Box a = place(), b = place(), c = place(), d = place();
      const Bytes source = randomBytes(a.end(region), 1);
      Bytes first = randomBytes(b.end(region) + 5, 2), second = randomBytes(c.end(region), 3);
      Bytes expected = randomBytes(d.end(region) + 5, 4), result = expected;
      const Buffer firstMemory = buffer(first), secondMemory = buffer(second);

      ASSERT_CL(clEnqueueWriteBufferRect(queue, firstMemory, CL_FALSE, b.origin.data(), a.origin.data(),
                                         region.data(), b.rowPitch, b.slicePitch, a.rowPitch, a.slicePitch,
                                         source.data(), 0, nullptr, nullptr));
      ASSERT_CL(clEnqueueCopyBufferRect(queue, firstMemory, secondMemory, b.origin.data(), c.origin.data(),
                                        region.data(), b.rowPitch, b.slicePitch, c.rowPitch, c.slicePitch, 0,
                                        nullptr, nullptr));
      ASSERT_CL(clEnqueueReadBufferRect(queue, secondMemory, CL_TRUE, c.origin.data(), d.origin.data(),
                                        region.data(), c.rowPitch, c.slicePitch, d.rowPitch, d.slicePitch,
                                        result.data(), 0, nullptr, nullptr));
      copyBox(source, a, first, b, region);
      copyBox(first, b, second, c, region);
      copyBox(second, c, expected, d, region);
      SCOPED_TRACE(testing::PrintToString(region));
      EXPECT_TRUE(result == expected);
      EXPECT_TRUE(read<uint8_t>(firstMemory) == first);
      EXPECT_TRUE(read<uint8_t>(secondMemory) == second);
    }
  }
}

TEST_F(Buffers, LargeCopiesKeepTheirNeighbours) {
  const Bytes content = randomBytes(3 << 20, 1), before = randomBytes(3 << 20, 2);
  const Buffer source = buffer(content);
  for (const auto& [from, to, size] :
       {Triple{16, 48, (2 << 20) + 16}, {16, 49, 2 << 20}, {0, 0, (2 << 20) + 7}}) {
    Bytes expected = before;
    std::copy_n(&content[from], size, &expected[to]);
    const Buffer destination = buffer(before);
    ASSERT_EQ(clEnqueueCopyBuffer(queue, source, destination, from, to, size, 0, nullptr, nullptr),
              CL_SUCCESS);
    ASSERT_TRUE(read<uint8_t>(destination) == expected) << size;
  }
}

TEST_F(Buffers, CopyWithinABufferFailsExactlyWhenBytesOverlap) {
  std::minstd_rand random(2);
  for (int round = 0; round < 300; ++round) {
    const Triple region = {1 + random() % 4, 1 + random() % 3, 1 + random() % 2};
    const auto place = [&] { return Box{{random() % 9, random() % 4, random() % 2}, 6, 24}; };
    const Box from = place(), to = place();
    const Bytes ones(128, 1), before = randomBytes(128, round);
    Bytes inSource(128), inDestination(128), expected = before;
    copyBox(ones, from, inSource, from, region);
    copyBox(ones, to, inDestination, to, region);
    bool overlap = false;
    for (size_t i = 0; i < ones.size(); ++i) overlap |= inSource[i] && inDestination[i];
    if (!overlap) copyBox(before, from, expected, to, region);

    const Buffer memory = buffer(before);
    ASSERT_EQ(clEnqueueCopyBufferRect(queue, memory, memory, from.origin.data(), to.origin.data(),
                                      region.data(), 6, 24, 6, 24, 0, nullptr, nullptr),
              overlap ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
    ASSERT_EQ(read<uint8_t>(memory), expected);
  }
}

TEST_F(Buffers, SubBuffersShareTheirParentsBytesAndOutliveIt) {
  Bytes host = randomBytes(1024, 1), expected = host;
  Buffer parent = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, 1024, host.data());
  const Buffer low = subBuffer(parent, 128, 300), high = subBuffer(parent, 384, 256);
  EXPECT_EQ(info<void*>(clGetMemObjectInfo, low, CL_MEM_HOST_PTR), &host[128]);
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, low, CL_MEM_FLAGS),
            CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY);
  EXPECT_EQ(info<cl_mem>(clGetMemObjectInfo, low, CL_MEM_ASSOCIATED_MEMOBJECT), parent.get());
  EXPECT_EQ(clEnqueueCopyBuffer(queue, low, high, 250, 0, 20, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);

  ASSERT_CL(clEnqueueCopyBuffer(queue, low, high, 1, 50, 99, 0, nullptr, nullptr));
  std::copy_n(&expected[129], 99, &expected[434]);
  EXPECT_EQ(read<uint8_t>(parent), expected);
  parent = nullptr;
  EXPECT_EQ(read<uint8_t>(high), Bytes(&expected[384], &expected[640]));
}

TEST_F(Buffers, MapsWithEveryFlag) {
  constexpr size_t total = 3 << 20;
  for (const cl_mem_flags flags :
       {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR}) {
    for (const cl_map_flags access : {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION}) {
      for (const size_t size : {size_t{100}, total - 1000}) {
        Bytes host = randomBytes(total, 1), expected = host;
        const Buffer parent = create(clCreateBuffer, context, flags, total, host.data());
        const Buffer memory = subBuffer(parent, 256, total - 256);
        fill(queue, subBuffer(parent, 256, 50), 5);
        std::fill_n(&expected[256], 50, 5);

        Event mapped;
        auto* const bytes = static_cast<uint8_t*>(
            create(clEnqueueMapBuffer, queue, memory, CL_FALSE, access, 3, size, 0, nullptr, mapped.out()));
        ASSERT_CL(clWaitForEvents(1, mapped.list()));
        EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, memory, CL_MEM_MAP_COUNT), 1);
        if (flags == CL_MEM_USE_HOST_PTR) EXPECT_EQ(bytes, &host[259]);
        if (access != CL_MAP_WRITE_INVALIDATE_REGION) EXPECT_EQ(std::memcmp(bytes, &expected[259], size), 0);
        if (access != CL_MAP_READ) {
          std::memset(bytes, 9, size);
          std::memset(&expected[259], 9, size);
        }
        ASSERT_CL(clEnqueueUnmapMemObject(queue, memory, bytes, 0, nullptr, nullptr));
        EXPECT_EQ(clEnqueueUnmapMemObject(queue, memory, bytes, 0, nullptr, nullptr), CL_INVALID_VALUE);
        EXPECT_TRUE(read<uint8_t>(parent) == expected) << flags << ", " << access << ", " << size;
      }
    }
  }
}

TEST_F(Buffers, MappedMemoryServesAsTheHostSideOfTransfers) {
  for (const size_t size : sizes) {
    const Buffer pinned = create(clCreateBuffer, context, CL_MEM_ALLOC_HOST_PTR, size + 1, nullptr);
    const Buffer first = buffer(size), second = buffer(size);
    auto* const bytes = static_cast<uint8_t*>(
        create(clEnqueueMapBuffer, queue, pinned, CL_TRUE, CL_MAP_WRITE, 1, size, 0, nullptr, nullptr));
    std::memset(bytes, 1, size);
    ASSERT_CL(clEnqueueWriteBuffer(queue, first, CL_TRUE, 0, size, bytes, 0, nullptr, nullptr));
    std::memset(bytes, 2, size);
    fill(queue, second, 3);
    ASSERT_CL(clEnqueueReadBuffer(queue, second, CL_FALSE, 0, size, bytes, 0, nullptr, nullptr));
    ASSERT_CL(clEnqueueUnmapMemObject(queue, pinned, bytes, 0, nullptr, nullptr));
    ASSERT_CL(clEnqueueCopyBuffer(queue, pinned, second, 1, 0, size, 0, nullptr, nullptr));
    EXPECT_TRUE(read<uint8_t>(first) == Bytes(size, 1)) << size;
    EXPECT_TRUE(read<uint8_t>(second) == Bytes(size, 3)) << size;
  }
}

TEST_F(Buffers, ReleasedWhileInUseAndReplacedAtOnce) {
  constexpr size_t size = 64 << 10;
  const Buffer results = buffer(256);
  Bytes expected;
  for (int round = 0; round < 256; ++round) {
    const Buffer memory = buffer(Bytes(size, round));
    ASSERT_CL(clEnqueueCopyBuffer(queue, memory, results, size - 1, round, 1, 0, nullptr, nullptr));
    fill(queue, memory, ~round);
    expected.push_back(round);
  }
  EXPECT_EQ(read<uint8_t>(results), expected);
}

TEST_F(Buffers, DestructorCallbacksRunInReverseAfterTheCommands) {
  static Bytes host, seen;
  host.assign(1, 0);
  Buffer memory = buffer(1);
  const auto record = [](cl_mem, void* value) { seen.push_back(*static_cast<uint8_t*>(value)); };
  uint8_t one = 1;
  ASSERT_CL(clSetMemObjectDestructorCallback(memory, record, &one));
  ASSERT_CL(clSetMemObjectDestructorCallback(memory, record, host.data()));
  fill(queue, memory, 7);
  ASSERT_CL(clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, 1, host.data(), 0, nullptr, nullptr));
  memory = nullptr;
  finish();
  EXPECT_EQ(seen, (Bytes{7, 1}));
}

TEST_F(Buffers, CreationErrors) {
  uint8_t host[256];
  const auto creating = [&](cl_mem_flags flags, size_t size, void* pointer) {
    cl_int code = 0;
    const Buffer memory = clCreateBuffer(context, flags, size, pointer, &code);
    return code;
  };
  EXPECT_EQ(creating(0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(creating(0, SIZE_MAX, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(creating(0, 4, host), CL_INVALID_HOST_PTR);
  EXPECT_EQ(creating(CL_MEM_COPY_HOST_PTR, 4, nullptr), CL_INVALID_HOST_PTR);
  EXPECT_EQ(creating(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(creating(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 4, host), CL_INVALID_VALUE);

  const Buffer parent =
      create(clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY, 256, nullptr);
  const auto viewing = [](cl_mem memory, cl_mem_flags flags, cl_buffer_region region) {
    cl_int code = 0;
    const Buffer view = clCreateSubBuffer(memory, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return code;
  };
  EXPECT_EQ(viewing(parent, CL_MEM_HOST_NO_ACCESS, {128, 128}), CL_SUCCESS);
  EXPECT_EQ(viewing(parent, 0, {128, 129}), CL_INVALID_VALUE);
  EXPECT_EQ(viewing(parent, 0, {128, SIZE_MAX}), CL_INVALID_VALUE);
  EXPECT_EQ(viewing(parent, 0, {4, 4}), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(viewing(parent, 0, {0, 0}), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(viewing(parent, CL_MEM_READ_WRITE, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(viewing(parent, CL_MEM_HOST_WRITE_ONLY, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(viewing(subBuffer(parent, 0, 8), 0, {0, 4}), CL_INVALID_MEM_OBJECT);
}

TEST_F(Buffers, CommandErrors) {
  uint8_t host[64] = {};
  const Buffer memory = create(clCreateBuffer, context, CL_MEM_HOST_READ_ONLY, 64, nullptr);
  const auto reading = [&](cl_mem from, size_t offset, size_t size, void* to) {
    return clEnqueueReadBuffer(queue, from, CL_TRUE, offset, size, to, 0, nullptr, nullptr);
  };
  EXPECT_EQ(reading(memory, 64, 0, host), CL_SUCCESS);
  EXPECT_EQ(reading(memory, 1, 64, host), CL_INVALID_VALUE);
  EXPECT_EQ(reading(memory, SIZE_MAX, 2, host), CL_INVALID_VALUE);
  EXPECT_EQ(reading(memory, 0, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(reading(nullptr, 0, 4, host), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(reading(Session().buffer(4), 0, 4, host), CL_INVALID_CONTEXT);
  EXPECT_EQ(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, 4, host, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
  EXPECT_EQ(clEnqueueFillBuffer(queue, memory, host, 3, 0, 6, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueFillBuffer(queue, memory, host, 4, 2, 4, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueMigrateMemObjects(queue, 1, memory.list(), 8, 0, nullptr, nullptr), CL_INVALID_VALUE);

  const Triple zero{}, region{4, 3, 1};
  const auto readingRows = [&](size_t rowPitch, size_t slicePitch) {
    return clEnqueueReadBufferRect(queue, memory, CL_TRUE, zero.data(), zero.data(), region.data(), rowPitch,
                                   slicePitch, 0, 0, host, 0, nullptr, nullptr);
  };
  EXPECT_EQ(readingRows(30, 0), CL_SUCCESS);
  EXPECT_EQ(readingRows(31, 0), CL_INVALID_VALUE);
  EXPECT_EQ(readingRows(3, 0), CL_INVALID_VALUE);
  EXPECT_EQ(readingRows(8, 25), CL_INVALID_VALUE);
  EXPECT_EQ(readingRows(size_t{1} << 63, 0), CL_INVALID_VALUE);
}

}  // namespace
}  // namespace scoria::test
