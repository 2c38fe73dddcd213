// Images outside kernels: creation, queries, formats, lifetimes and errors.

#include <cmath>
#include <set>

#include "tests/api/bytes.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

constexpr cl_image_format r8{CL_R, CL_UNSIGNED_INT8};
constexpr cl_image_format rgba8{CL_RGBA, CL_UNSIGNED_INT8};
constexpr cl_image_format unorm{CL_RGBA, CL_UNORM_INT8};
constexpr cl_image_format srgb{CL_sRGBA, CL_UNORM_INT8};
constexpr Triple zero{};

struct Images : OpenClTest {
  cl_int creationError(cl_mem_flags flags, cl_image_format format, cl_image_desc desc,
                       void* host = nullptr) const {
    cl_int code = CL_SUCCESS;
    const Buffer image = clCreateImage(context, flags, &format, &desc, host, &code);
    EXPECT_EQ(image.get() != nullptr, code == CL_SUCCESS);
    return code;
  }

  std::set<std::pair<cl_uint, cl_uint>> supported(cl_mem_flags flags, cl_mem_object_type type) const {
    cl_uint count = 0;
    check(clGetSupportedImageFormats(context, flags, type, 0, nullptr, &count), "counting formats");
    std::vector<cl_image_format> list(count);
    check(clGetSupportedImageFormats(context, flags, type, count, list.data(), nullptr), "listing formats");
    std::set<std::pair<cl_uint, cl_uint>> formats;
    for (const auto [order, channelType] : list) formats.emplace(order, channelType);
    return formats;
  }

  template <class T>
  Bytes filled(cl_image_format format, std::array<T, 4> color) const {
    const Buffer image = makeImage(context, format, {CL_MEM_OBJECT_IMAGE2D, 1, 1});
    const Triple one{1, 1, 1};
    check(clEnqueueFillImage(queue, image, color.data(), zero.data(), one.data(), 0, nullptr, nullptr),
          "a fill");
    return readImage(queue, image, one);
  }
};

TEST_F(Images, LargeTransfersArriveWhole) {
  // More than passes through the device in one piece.
  const Triple size{1100, 1000, 16};
  const Buffer image = makeImage(context, rgba8, {CL_MEM_OBJECT_IMAGE2D_ARRAY, size[0], size[1], 0, size[2]});
  const Bytes content = randomBytes(size[0] * size[1] * size[2] * 4, 1);
  writeImage(queue, image, size, content);
  Bytes result(content.size());
  ASSERT_CL(clEnqueueReadImage(queue, image, CL_FALSE, zero.data(), size.data(), 0, 0, result.data(), 0,
                               nullptr, nullptr));
  finish();
  EXPECT_TRUE(result == content);

  const std::array<cl_uint, 4> color{7, 7, 7, 7};
  ASSERT_CL(clEnqueueFillImage(queue, image, color.data(), zero.data(), size.data(), 0, nullptr, nullptr));
  EXPECT_TRUE(readImage(queue, image, size) == Bytes(content.size(), 7));
}

TEST_F(Images, CommandsWaitForTheirTurnAndOutliveTheImage) {
  const Triple size{4, 2, 1};
  const Bytes content = randomBytes(8, 1);
  Bytes result(8);
  const Event gate = create(clCreateUserEvent, context);
  {
    const Buffer image = makeImage(context, r8, {CL_MEM_OBJECT_IMAGE2D, 4, 2});
    ASSERT_CL(clEnqueueWriteImage(queue, image, CL_FALSE, zero.data(), size.data(), 0, 0, content.data(), 1,
                                  gate.list(), nullptr));
    ASSERT_CL(clEnqueueReadImage(queue, image, CL_FALSE, zero.data(), size.data(), 0, 0, result.data(), 0,
                                 nullptr, nullptr));
  }
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  finish();
  EXPECT_EQ(result, content);
}

TEST_F(Images, ReleasedWhileInUseAndReplacedAtOnce) {
  // First one shape over and over, then more shapes than are kept for reuse.
  std::vector<Bytes> results;
  for (cl_uint value = 0; value < 40; ++value) {
    const Triple size{std::max<size_t>(value, 10), 50, 1};
    const Buffer image = makeImage(context, r8, {CL_MEM_OBJECT_IMAGE2D, size[0], size[1]});
    const std::array<cl_uint, 4> color{value};
    ASSERT_CL(clEnqueueFillImage(queue, image, color.data(), zero.data(), size.data(), 0, nullptr, nullptr));
    ASSERT_CL(clEnqueueReadImage(queue, image, CL_FALSE, zero.data(), size.data(), 0, 0,
                                 results.emplace_back(size[0] * size[1]).data(), 0, nullptr, nullptr));
  }
  finish();
  for (size_t value = 0; value < results.size(); ++value)
    EXPECT_EQ(results[value], Bytes(results[value].size(), value));
}

TEST_F(Images, EachMipLevelHasItsOwnContent) {
  struct Case {
    cl_image_desc desc;
    size_t levelPlace;
    Triple lastSize;
  };
  for (auto [desc, levelPlace, lastSize] : {Case{{CL_MEM_OBJECT_IMAGE1D, 13}, 1, {3, 1, 1}},
                                            Case{{CL_MEM_OBJECT_IMAGE1D_ARRAY, 13, 0, 0, 5}, 2, {3, 5, 1}},
                                            Case{{CL_MEM_OBJECT_IMAGE2D, 13, 9}, 2, {3, 2, 1}},
                                            Case{{CL_MEM_OBJECT_IMAGE2D_ARRAY, 13, 2, 0, 5}, 3, {3, 1, 5}},
                                            Case{{CL_MEM_OBJECT_IMAGE3D, 13, 9, 8}, 3, {3, 2, 2}}}) {
    desc.num_mip_levels = 3;
    const Buffer image = makeImage(context, r8, desc);
    EXPECT_EQ(info<cl_uint>(clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS), 3);
    Origin origins[4] = {};
    for (size_t level = 0; level < 4; ++level) origins[level][levelPlace] = level;
    const size_t bytes = lastSize[0] * lastSize[1] * lastSize[2];
    writeImage(queue, image, lastSize, randomBytes(bytes, 0), origins[0]);
    writeImage(queue, image, lastSize, randomBytes(bytes, 2), origins[2]);
    const auto copy = [&](size_t from, size_t to) {
      return clEnqueueCopyImage(queue, image, image, origins[from].data(), origins[to].data(),
                                lastSize.data(), 0, nullptr, nullptr);
    };
    ASSERT_CL(copy(2, 1));
    for (const size_t level : {0, 1, 2})
      EXPECT_EQ(readImage(queue, image, lastSize, origins[level]), randomBytes(bytes, level == 0 ? 0 : 2));
    EXPECT_EQ(copy(0, 3), CL_INVALID_MIP_LEVEL);
    ++lastSize[0];
    EXPECT_EQ(copy(0, 2), CL_INVALID_VALUE);
  }
}

TEST_F(Images, FillColorsAreConvertedAsKernelsWould) {
  const std::array color{1.0F, 0.5F, -2.0F, 0.25F};
  EXPECT_EQ(filled(unorm, color), (Bytes{255, 128, 0, 64}));
  EXPECT_EQ(filled({CL_BGRA, CL_UNORM_INT8}, color), (Bytes{0, 128, 255, 64}));
  EXPECT_EQ(filled({CL_ARGB, CL_SNORM_INT8}, color), (Bytes{32, 127, 64, 0x81}));
  EXPECT_EQ(filled({CL_ABGR, CL_UNORM_INT8}, color), (Bytes{64, 0, 128, 255}));
  EXPECT_EQ(filled(srgb, color), (Bytes{255, 188, 0, 64}));
  EXPECT_EQ(filled({CL_RA, CL_HALF_FLOAT}, color), (Bytes{0, 0x3C, 0, 0x34}));
  EXPECT_EQ(filled({CL_A, CL_UNORM_INT16}, color), (Bytes{0, 0x40}));
  EXPECT_EQ(filled({CL_LUMINANCE, CL_FLOAT}, color), (Bytes{0, 0, 0x80, 0x3F}));
  EXPECT_EQ(filled({CL_DEPTH, CL_UNORM_INT16}, color), (Bytes{255, 255}));
  EXPECT_EQ(filled({CL_RGB, CL_UNORM_SHORT_565}, color), (Bytes{0x00, 0xFC}));
  EXPECT_EQ(filled({CL_RGB, CL_UNORM_SHORT_555}, color), (Bytes{0x00, 0x7E}));
  EXPECT_EQ(filled({CL_RGB, CL_UNORM_INT_101010}, color), (Bytes{0, 0, 0xF8, 0x3F}));
  EXPECT_EQ(filled(unorm, std::array{NAN, INFINITY, -INFINITY, 0.0F}), (Bytes{0, 255, 0, 0}));
  EXPECT_EQ(filled({CL_RGBA, CL_SIGNED_INT8}, std::array{-1000, 1000, -5, 5}), (Bytes{0x80, 0x7F, 0xFB, 5}));
  EXPECT_EQ(filled({CL_RG, CL_UNSIGNED_INT16}, std::array{70'000U, 258U, 0U, 0U}), (Bytes{255, 255, 2, 1}));
}

TEST_F(Images, EveryListedFormatHoldsItsBytes) {
  const Buffer parent = buffer(64);
  for (cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D; type <= CL_MEM_OBJECT_IMAGE1D_BUFFER; ++type) {
    cl_image_desc desc{type, 3, 2, 2, 2};
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) desc.mem_object = parent;
    for (const auto& [order, channelType] : supported(CL_MEM_READ_ONLY, type)) {
      const Buffer image = makeImage(context, {order, channelType}, desc, CL_MEM_READ_ONLY);
      Bytes content = randomBytes(3 * info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE), order);
      writeImage(queue, image, {3, 1, 1}, content);
      EXPECT_EQ(readImage(queue, image, {3, 1, 1}), content) << type << " " << order << " " << channelType;
    }
  }
}

TEST_F(Images, TheFormatsThatOpenClRequiresAreListed) {
  const auto formats = supported(CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D);
  for (const cl_uint order : {CL_R, CL_RG, CL_RGBA}) {
    for (const cl_uint type :
         {CL_UNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT8, CL_SNORM_INT16, CL_SIGNED_INT8, CL_SIGNED_INT16,
          CL_SIGNED_INT32, CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT, CL_FLOAT})
      EXPECT_TRUE(formats.contains({order, type})) << order << " " << type;
  }
  EXPECT_TRUE(formats.contains({CL_BGRA, CL_UNORM_INT8}));
  EXPECT_TRUE(formats.contains({CL_sRGBA, CL_UNORM_INT8}));
  EXPECT_TRUE(formats.contains({CL_DEPTH, CL_FLOAT}));
  EXPECT_FALSE(supported(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D).contains({CL_DEPTH, CL_FLOAT}));
  EXPECT_FALSE(supported(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE1D_BUFFER).contains({CL_sRGBA, CL_UNORM_INT8}));
}

TEST_F(Images, QueriesTellWhatWasGiven) {
  Bytes host(1000);
  const Buffer image = makeImage(context, rgba8, {CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, 4, 99, 5, 16, 80},
                                 CL_MEM_USE_HOST_PTR, host.data());
  const std::pair<cl_image_info, size_t> sizes[] = {
      {CL_IMAGE_ELEMENT_SIZE, 4}, {CL_IMAGE_ROW_PITCH, 16}, {CL_IMAGE_SLICE_PITCH, 80}, {CL_IMAGE_WIDTH, 3},
      {CL_IMAGE_HEIGHT, 4},       {CL_IMAGE_DEPTH, 0},      {CL_IMAGE_ARRAY_SIZE, 5}};
  for (const auto& [name, value] : sizes) EXPECT_EQ(info<size_t>(clGetImageInfo, image, name), value) << name;
  EXPECT_EQ(info<cl_image_format>(clGetImageInfo, image, CL_IMAGE_FORMAT).image_channel_data_type,
            CL_UNSIGNED_INT8);
  EXPECT_EQ(info<cl_uint>(clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS), 0);
  EXPECT_EQ(info<size_t>(clGetMemObjectInfo, image, CL_MEM_SIZE), 400);
  EXPECT_EQ(info<void*>(clGetMemObjectInfo, image, CL_MEM_HOST_PTR), host.data());

  const Buffer parent = create(clCreateBuffer, context, CL_MEM_READ_ONLY, 64, nullptr);
  const Buffer view = makeImage(
      context, rgba8, {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 16, .mem_object = parent});
  EXPECT_EQ(info<cl_mem>(clGetImageInfo, view, CL_IMAGE_BUFFER), parent.get());
  EXPECT_EQ(info<cl_mem>(clGetMemObjectInfo, view, CL_MEM_ASSOCIATED_MEMOBJECT), parent.get());
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, view, CL_MEM_FLAGS), CL_MEM_READ_ONLY);
  EXPECT_EQ(clGetImageInfo(parent, CL_IMAGE_WIDTH, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
}

TEST_F(Images, AnImageOverAnImageSharesItsBytes) {
  cl_image_desc desc{CL_MEM_OBJECT_IMAGE2D, 3, 2};
  const Buffer linear = makeImage(context, unorm, desc);
  desc.mem_object = linear;
  const Buffer encoded = makeImage(context, srgb, desc);
  writeImage(queue, encoded, {3, 2, 1}, randomBytes(24, 1));
  EXPECT_EQ(readImage(queue, linear, {3, 2, 1}), randomBytes(24, 1));
  EXPECT_EQ(creationError(0, {CL_BGRA, CL_UNORM_INT8}, desc), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  desc.image_width = 2;
  EXPECT_EQ(creationError(0, srgb, desc), CL_INVALID_IMAGE_DESCRIPTOR);
}

TEST_F(Images, BadCreationGetsTheSpecificationsErrors) {
  constexpr cl_mem_object_type flat = CL_MEM_OBJECT_IMAGE2D;
  Bytes host(1024);
  EXPECT_EQ(creationError(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, r8, {flat, 4, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(creationError(CL_MEM_COPY_HOST_PTR, r8, {flat, 4, 4}), CL_INVALID_HOST_PTR);
  EXPECT_EQ(creationError(0, r8, {flat, 4, 4}, host.data()), CL_INVALID_HOST_PTR);
  EXPECT_EQ(creationError(0, {CL_RGB, CL_FLOAT}, {flat, 4, 4}), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(creationError(0, {CL_sRGB, CL_UNORM_INT8}, {flat, 4, 4}), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  EXPECT_EQ(
      creationError(
          0, {CL_DEPTH, CL_FLOAT},
          {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4, .num_mip_levels = 2}),
      CL_SUCCESS);
  EXPECT_EQ(creationError(0, {CL_DEPTH, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE3D, 4, 4, 4}),
            CL_IMAGE_FORMAT_NOT_SUPPORTED);
  EXPECT_EQ(creationError(0, r8, {CL_MEM_OBJECT_BUFFER, 4, 4}), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(creationError(0, r8, {flat, 4, 0}), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(creationError(0, r8, {flat, 1 << 24, 1}), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(creationError(0, r8, {flat, (size_t{1} << 32) + 1, 1}), CL_INVALID_IMAGE_SIZE);
  const auto side = info<size_t>(clGetDeviceInfo, device, CL_DEVICE_IMAGE3D_MAX_DEPTH);
  EXPECT_EQ(creationError(0, {CL_RGBA, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE3D, side, side, side}),
            CL_MEM_OBJECT_ALLOCATION_FAILURE);
  EXPECT_EQ(creationError(0, r8, {flat, 4, 4, 0, 0, 8}), CL_INVALID_IMAGE_DESCRIPTOR);
  for (const size_t pitch : {size_t{12}, size_t{18}, SIZE_MAX - 3})
    EXPECT_EQ(creationError(CL_MEM_USE_HOST_PTR, rgba8, {flat, 4, 4, 0, 0, pitch}, host.data()),
              CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(creationError(0, r8, {flat, 4, 4, 0, 0, 0, 0, 4}), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(creationError(0, r8, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 4}), CL_INVALID_IMAGE_DESCRIPTOR);

  const Buffer parent = create(clCreateBuffer, context, CL_MEM_READ_ONLY, 16, nullptr);
  cl_image_desc over{.image_type = flat, .image_width = 4, .image_height = 4, .mem_object = parent};
  EXPECT_EQ(creationError(0, r8, over), CL_SUCCESS);
  EXPECT_EQ(creationError(CL_MEM_READ_WRITE, r8, over), CL_INVALID_VALUE);
  EXPECT_EQ(creationError(0, rgba8, over), CL_INVALID_IMAGE_SIZE);
}

TEST_F(Images, BadCommandsGetTheSpecificationsErrors) {
  const Buffer image = makeImage(context, r8, {CL_MEM_OBJECT_IMAGE2D, 4, 4}, CL_MEM_HOST_READ_ONLY);
  const Buffer other = makeImage(context, rgba8, {CL_MEM_OBJECT_IMAGE2D, 4, 4});
  const Buffer memory = buffer(16);
  const Triple all{4, 4, 1};
  Bytes host(64);
  const auto readError = [&](cl_mem from, Triple origin, Triple region, size_t rowPitch = 0,
                             size_t slicePitch = 0) {
    return clEnqueueReadImage(queue, from, CL_TRUE, origin.data(), region.data(), rowPitch, slicePitch,
                              host.data(), 0, nullptr, nullptr);
  };
  EXPECT_EQ(readError(memory, zero, all), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(readError(image, {1, 0, 0}, all), CL_INVALID_VALUE);
  EXPECT_EQ(readError(image, {0, 0, 1}, all), CL_INVALID_VALUE);
  EXPECT_EQ(readError(image, {SIZE_MAX, 0, 0}, {2, 1, 1}), CL_INVALID_VALUE);
  EXPECT_EQ(readError(image, zero, {4, 4, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(readError(image, zero, all, 3), CL_INVALID_VALUE);
  EXPECT_EQ(readError(image, zero, all, 4, 16), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueWriteImage(queue, image, CL_TRUE, zero.data(), all.data(), 0, 0, host.data(), 0, nullptr,
                                nullptr),
            CL_INVALID_OPERATION);
  EXPECT_EQ(
      clEnqueueCopyImage(queue, image, other, zero.data(), zero.data(), all.data(), 0, nullptr, nullptr),
      CL_IMAGE_FORMAT_MISMATCH);
  EXPECT_EQ(clEnqueueCopyImageToBuffer(queue, image, memory, zero.data(), all.data(), 1, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueReadBuffer(queue, image, CL_TRUE, 0, 1, host.data(), 0, nullptr, nullptr),
            CL_INVALID_MEM_OBJECT);
}

}  // namespace
}  // namespace scoria::test
