// What kernels see of images that share their memory, and of the many images that one batch binds.

#include <numeric>

#include "tests/api/bytes.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

using Ints = std::vector<int>;
constexpr cl_image_format intFormat{CL_R, CL_SIGNED_INT32};

constexpr char source[] = R"(
  #define AT (int2)(get_global_id(0), get_global_id(1))
  kernel void add(read_only image2d_t from, write_only image2d_t to, int n) { write_imagei(to, AT, read_imagei(from, AT) + n); }
  kernel void addInLine(read_only image1d_buffer_t from, write_only image1d_buffer_t to, int n) {
    write_imagei(to, AT.x, read_imagei(from, AT.x) + n);
  }
  kernel void first(read_only image2d_t from, global int* to, int place) { to[place] = read_imagei(from, (int2)0).x + 1; }
  kernel void red(read_only image2d_t from, global float* to) { *to = read_imagef(from, (int2)0).x; }
)";

struct ImageViews : OpenClTest {
  /// Two rows of two texels, with a gap of one texel after each.
  Buffer flatOver(cl_mem memory) const {
    return makeImage(context, intFormat,
                     {.image_type = CL_MEM_OBJECT_IMAGE2D,
                      .image_width = 2,
                      .image_height = 2,
                      .image_row_pitch = 12,
                      .mem_object = memory});
  }
  Buffer flat(const Ints& texels) const {
    return makeImage(*this, intFormat, {CL_MEM_OBJECT_IMAGE2D, 2, 2}, texels.data());
  }
  /// What a kernel finds in a 2 by 2 image.
  Ints seen(const Buffer& image) const {
    const Buffer copy = flat(Ints(4)), result = buffer(16);
    launch(add, {{2, 2}}, image, copy, 0);
    const Triple origin{}, region{2, 2, 1};
    check(
        clEnqueueCopyImageToBuffer(queue, copy, result, origin.data(), region.data(), 0, 0, nullptr, nullptr),
        "a copy");
    return read<int>(result);
  }
  Kernel named(const char* name) const { return create(clCreateKernel, program, name); }

  const Program program = build(source);
  const Kernel add = named("add"), addInLine = named("addInLine"), first = named("first"), red = named("red");
};

TEST_F(ImageViews, AFlatImageFollowsEveryWayOfWritingItsBuffer) {
  const Buffer whole = buffer(Ints(128, 9));
  const Buffer part = subBuffer(whole, 256, 24);
  const Buffer image = flatOver(part);
  EXPECT_EQ(seen(image), Ints(4, 9));

  const Ints written{1, 2, 3, 4, 5, 6};
  ASSERT_CL(clEnqueueWriteBuffer(queue, whole, CL_TRUE, 256, 24, written.data(), 0, nullptr, nullptr));
  EXPECT_EQ(seen(image), (Ints{1, 2, 4, 5}));

  auto* const mapped = static_cast<int*>(
      create(clEnqueueMapBuffer, queue, part, CL_TRUE, CL_MAP_WRITE, 0, 24, 0, nullptr, nullptr));
  mapped[4] = 50;
  ASSERT_CL(clEnqueueUnmapMemObject(queue, part, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(seen(image), (Ints{1, 2, 4, 50}));

  launch(first, {{1}}, image, part, 3);
  EXPECT_EQ(seen(image), (Ints{1, 2, 2, 50}));

  const cl_image_desc line{.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 2, .mem_object = part};
  const Buffer other = buffer(Ints{10, 20});
  cl_image_desc otherLine = line;
  otherLine.mem_object = other;
  launch(addInLine, {{2}}, makeImage(context, intFormat, otherLine), makeImage(context, intFormat, line), 1);
  EXPECT_EQ(seen(image), (Ints{11, 21, 2, 50}));
}

TEST_F(ImageViews, ABufferFollowsAKernelThatWritesItsImage) {
  const Buffer memory = buffer(Ints{1, 2, 3, 4, 5, 6});
  const Buffer image = flatOver(memory), sibling = flatOver(memory);
  EXPECT_EQ(seen(sibling), (Ints{1, 2, 4, 5}));
  launch(add, {{1, 2}}, flat({10, 20, 30, 40}), image, 7);
  EXPECT_EQ(read<int>(memory), (Ints{17, 2, 3, 37, 5, 6}));
  EXPECT_EQ(seen(sibling), (Ints{17, 2, 37, 5}));
}

TEST_F(ImageViews, AnSrgbViewDecodesTheSameBytes) {
  const Bytes texel{188, 0, 0, 0};
  cl_image_desc desc{CL_MEM_OBJECT_IMAGE2D, 1, 1};
  const Buffer linear = makeImage(*this, {CL_RGBA, CL_UNORM_INT8}, desc, texel.data());
  desc.mem_object = linear;
  const Buffer result = buffer(4);
  launch(red, {{1}}, makeImage(context, {CL_sRGBA, CL_UNORM_INT8}, desc), result);
  EXPECT_NEAR(read<float>(result)[0], 0.503, 0.003);
  launch(red, {{1}}, linear, result);
  EXPECT_FLOAT_EQ(read<float>(result)[0], 188 / 255.0F);
}

TEST_F(ImageViews, DeferredLaunchesKeepTheImagesThatTheyWereGiven) {
  const Event gate = create(clCreateUserEvent, context);
  ASSERT_CL(clEnqueueBarrierWithWaitList(queue, 1, gate.list(), nullptr));
  // Enough for a batch to need a second descriptor pool.
  Ints expected(1500);
  std::iota(expected.begin(), expected.end(), 0);
  const Buffer result = buffer(expected.size() * sizeof(int));
  {
    std::vector<Buffer> images;
    for (int value = 0; value < 7; ++value) images.push_back(flat(Ints(4, value)));
    for (int& place : expected) {
      launch(first, {{1}}, images[place % 7], result, place);
      place = place % 7 + 1;
    }
  }
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read<int>(result), expected);
}

}  // namespace
}  // namespace scoria::test
