// Every command on images of every type, against a model in host memory.

#include <cstring>

#include "tests/api/bytes.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

/// Calls `visit(x, y, z)` for each texel of a region.
template <class Visit>
void forEachTexel(const Triple& region, Visit visit) {
  for (size_t z = 0; z < region[2]; ++z) {
    for (size_t y = 0; y < region[1]; ++y) {
      for (size_t x = 0; x < region[0]; ++x) visit(x, y, z);
    }
  }
}

/// Texels in linear memory, by the steps along the three places of an origin.
struct Grid {
  uint8_t* first;
  Triple steps;

  uint8_t* at(size_t x, size_t y, size_t z) const {
    return first + x * steps[0] + y * steps[1] + z * steps[2];
  }
  Grid from(const Triple& origin) const { return {at(origin[0], origin[1], origin[2]), steps}; }
  void assign(const Grid& source, const Triple& region, size_t bytes) const {
    forEachTexel(region,
                 [&](size_t x, size_t y, size_t z) { std::memcpy(at(x, y, z), source.at(x, y, z), bytes); });
  }
};

Grid packed(uint8_t* first, const Triple& size, size_t texel) {
  return {first, {texel, texel * size[0], texel * size[0] * size[1]}};
}

/// Images of every type and backing, with what each must hold.
struct ImageCommands : OpenClTest, testing::WithParamInterface<cl_image_format> {
  struct Subject {
    cl_mem_object_type type;
    Triple size;
    Bytes host;
    Buffer parent;
    Buffer image;
    Bytes model;
  };

  ImageCommands() {
    for (const cl_mem_flags flags : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}) {
      add({CL_MEM_OBJECT_IMAGE1D, 41}, {41, 1, 1}, flags, false);
      add({CL_MEM_OBJECT_IMAGE1D_BUFFER, 37}, {37, 1, 1}, flags, true);
      add({CL_MEM_OBJECT_IMAGE1D_ARRAY, 13, 0, 0, 5}, {13, 5, 1}, flags, false);
      add({CL_MEM_OBJECT_IMAGE2D, 11, 150}, {11, 150, 1}, flags, false);
      add({CL_MEM_OBJECT_IMAGE2D, 9, 140}, {9, 140, 1}, flags, true);
      add({CL_MEM_OBJECT_IMAGE2D_ARRAY, 7, 6, 0, 4}, {7, 6, 4}, flags, false);
      add({CL_MEM_OBJECT_IMAGE3D, 5, 7, 3}, {5, 7, 3}, flags, false);
    }
  }
  void TearDown() override { finish(); }

  void add(cl_image_desc desc, const Triple& size, cl_mem_flags flags, bool overBuffer) {
    constexpr size_t subBufferOrigin = 256;
    Subject& subject = subjects.emplace_back(Subject{desc.image_type, size});
    desc.image_row_pitch = (size[0] + 3) * texel;
    desc.image_slice_pitch = desc.image_row_pitch * (size[1] + 1);
    const size_t bytes = desc.image_slice_pitch * size[1] * size[2];
    subject.host = randomBytes(subBufferOrigin + bytes, random());
    uint8_t* const first = &subject.host[subBufferOrigin];
    subject.model.resize(size[0] * size[1] * size[2] * texel);
    modelOf(subject).assign(pitched(subject, first, desc.image_row_pitch, desc.image_slice_pitch), size,
                            texel);
    if (overBuffer) {
      subject.parent = create(clCreateBuffer, context, flags, subject.host.size(), subject.host.data());
      const Buffer part = subBuffer(subject.parent, subBufferOrigin, bytes);
      desc.mem_object = part;
      subject.image = makeImage(context, GetParam(), desc);
    } else {
      subject.image = makeImage(context, GetParam(), desc, flags, first);
    }
  }

  Grid modelOf(Subject& subject) const { return packed(subject.model.data(), subject.size, texel); }
  Grid pitched(const Subject& subject, uint8_t* first, size_t rowPitch, size_t slicePitch) const {
    return {first, {texel, subject.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? slicePitch : rowPitch, slicePitch}};
  }

  Triple randomRegion(const Triple& a, const Triple& b) {
    Triple region;
    for (size_t i = 0; i < 3; ++i) region[i] = 1 + random() % std::min(a[i], b[i]);
    return region;
  }
  Triple randomOrigin(const Subject& subject, const Triple& region) {
    Triple origin;
    for (size_t i = 0; i < 3; ++i) origin[i] = random() % (subject.size[i] - region[i] + 1);
    return origin;
  }

  /// Calls `command(subject, origin, region, model)` on random boxes of each image, and then compares them
  /// all.
  template <class Command>
  void exercise(Command command) {
    for (Subject& subject : subjects) {
      SCOPED_TRACE(&subject - subjects.data());
      for (int i = 0; i < 4; ++i) {
        const Triple region = i == 0 ? subject.size : randomRegion(subject.size, subject.size);
        const Triple origin = randomOrigin(subject, region);
        command(subject, origin, region, modelOf(subject).from(origin));
      }
    }
    expectModels();
  }

  void expectModels() {
    for (const Subject& subject : subjects)
      EXPECT_TRUE(readImage(queue, subject.image, subject.size) == subject.model)
          << &subject - subjects.data();
  }

  const size_t texel = GetParam().image_channel_order == CL_R ? 1 : 16;
  std::minstd_rand random{1};
  std::vector<Subject> subjects;
};

INSTANTIATE_TEST_SUITE_P(SmallestAndLargestTexel, ImageCommands,
                         testing::Values(cl_image_format{CL_R, CL_UNSIGNED_INT8},
                                         cl_image_format{CL_RGBA, CL_UNSIGNED_INT32}));

TEST_P(ImageCommands, StartWithTheHostsContent) { expectModels(); }

TEST_P(ImageCommands, ReadAndWriteAtAnyPitchAndAlignment) {
  exercise([&](Subject& subject, const Triple& origin, const Triple& region, const Grid& model) {
    const bool hasSlices = subject.size[2] > 1 || subject.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const size_t rowPitch = region[0] * texel + random() % 4;
    const size_t slicePitch = hasSlices ? rowPitch * region[1] + random() % 4 : 0;
    Bytes host = randomBytes(1 + (rowPitch + slicePitch) * region[1] * region[2], random());
    Bytes expected = host;
    pitched(subject, &expected[1], rowPitch, slicePitch).assign(model, region, texel);
    ASSERT_CL(clEnqueueReadImage(queue, subject.image, CL_FALSE, origin.data(), region.data(), rowPitch,
                                 slicePitch, &host[1], 0, nullptr, nullptr));
    finish();
    EXPECT_TRUE(host == expected);

    host = randomBytes(host.size(), random());
    model.assign(pitched(subject, &host[1], rowPitch, slicePitch), region, texel);
    ASSERT_CL(clEnqueueWriteImage(queue, subject.image, CL_TRUE, origin.data(), region.data(), rowPitch,
                                  slicePitch, &host[1], 0, nullptr, nullptr));
    std::ranges::fill(host, 0);
  });
}

TEST_P(ImageCommands, CopyToAndFromBuffersAtAnyOffset) {
  exercise([&](Subject& subject, const Triple& origin, const Triple& region, const Grid& model) {
    const size_t bytes = region[0] * region[1] * region[2] * texel;
    const size_t offset = random() % 2 == 0 ? 16 : 3;
    Bytes content = randomBytes(2 * bytes + 20, random());
    const Buffer memory = buffer(content);
    ASSERT_CL(clEnqueueCopyImageToBuffer(queue, subject.image, memory, origin.data(), region.data(), offset,
                                         0, nullptr, nullptr));
    ASSERT_CL(clEnqueueCopyBufferToImage(queue, memory, subject.image, offset + bytes, origin.data(),
                                         region.data(), 0, nullptr, nullptr));
    packed(&content[offset], region, texel).assign(model, region, texel);
    model.assign(packed(&content[offset + bytes], region, texel), region, texel);
    EXPECT_TRUE(read<uint8_t>(memory) == content);
  });
}

TEST_P(ImageCommands, CopyBetweenAnyTwoTypes) {
  for (Subject& source : subjects) {
    for (Subject& destination : subjects) {
      if (&source == &destination) continue;
      const Triple region = randomRegion(source.size, destination.size);
      const Triple from = randomOrigin(source, region), to = randomOrigin(destination, region);
      ASSERT_CL(clEnqueueCopyImage(queue, source.image, destination.image, from.data(), to.data(),
                                   region.data(), 0, nullptr, nullptr));
      modelOf(destination).from(to).assign(modelOf(source).from(from), region, texel);
    }
    expectModels();
  }
}

TEST_P(ImageCommands, CopyWithinAnImageUnlessTheBoxesOverlap) {
  for (Subject& subject : subjects) {
    const Triple region{2, subject.size[1], subject.size[2]}, near{1, 0, 0}, far{2, 0, 0};
    const auto copyTo = [&](const Triple& to) {
      return clEnqueueCopyImage(queue, subject.image, subject.image, Triple{}.data(), to.data(),
                                region.data(), 0, nullptr, nullptr);
    };
    EXPECT_EQ(copyTo(near), CL_MEM_COPY_OVERLAP);
    ASSERT_CL(copyTo(far));
    modelOf(subject).from(far).assign(modelOf(subject), region, texel);
  }
  expectModels();
}

TEST_P(ImageCommands, Fill) {
  exercise([&](Subject& subject, const Triple& origin, const Triple& region, const Grid& model) {
    std::array<cl_uint, 4> color;
    for (cl_uint& channel : color) channel = random() % 256;
    ASSERT_CL(clEnqueueFillImage(queue, subject.image, color.data(), origin.data(), region.data(), 0, nullptr,
                                 nullptr));
    model.assign({reinterpret_cast<uint8_t*>(color.data())}, region, texel);
  });
}

TEST_P(ImageCommands, Map) {
  exercise([&](Subject& subject, const Triple& origin, const Triple& region, const Grid& model) {
    const cl_map_flags flags =
        std::array{CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION}[random() % 3];
    size_t rowPitch = 0, slicePitch = 0;
    auto* const first =
        static_cast<uint8_t*>(create(clEnqueueMapImage, queue, subject.image, CL_TRUE, flags, origin.data(),
                                     region.data(), &rowPitch, &slicePitch, 0, nullptr, nullptr));
    EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, subject.image, CL_MEM_MAP_COUNT), 1);
    if (auto* const host = info<uint8_t*>(clGetMemObjectInfo, subject.image, CL_MEM_HOST_PTR)) {
      EXPECT_EQ(first, pitched(subject, host, rowPitch, slicePitch).from(origin).first);
    }
    const Grid mapped = pitched(subject, first, rowPitch, slicePitch);
    size_t wrong = 0;
    forEachTexel(region, [&](size_t x, size_t y, size_t z) {
      if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
        wrong += std::memcmp(mapped.at(x, y, z), model.at(x, y, z), texel) != 0;
      if (flags != CL_MAP_READ) std::memset(mapped.at(x, y, z), static_cast<uint8_t>(random()), texel);
    });
    EXPECT_EQ(wrong, 0);
    model.assign(mapped, region, texel);
    ASSERT_CL(clEnqueueUnmapMemObject(queue, subject.image, first, 0, nullptr, nullptr));
    EXPECT_EQ(clEnqueueUnmapMemObject(queue, subject.image, first, 0, nullptr, nullptr), CL_INVALID_VALUE);
  });
}

}  // namespace
}  // namespace scoria::test
