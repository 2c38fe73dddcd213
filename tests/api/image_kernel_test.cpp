// Kernels' reads and writes of images, against a model of the specification's formulas.

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <random>
#include <span>

#include "tests/support/fixture.hpp"
#include "tests/support/images.hpp"

#include <CL/cl_ext.h>
#include <CL/cl_half.h>

namespace scoria::test {
namespace {

using Pixel = std::array<double, 4>;
using Float4 = std::array<float, 4>;
using Kernels = OpenClTest;

std::string suffixOf(cl_channel_type type) {
  if (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32) return "i";
  return type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32 ? "ui" : "f";
}

/// A format's layout and conversions.
struct FormatModel {
  explicit FormatModel(cl_image_format given) : format(given) {
    static const std::map<cl_uint, std::string> orders = {
        {CL_R, "r"},        {CL_A, "a"},       {CL_RG, "rg"},       {CL_RA, "ra"},      {CL_RGB, "bgr"},
        {CL_RGBA, "rgba"},  {CL_BGRA, "bgra"}, {CL_ARGB, "argb"},   {CL_ABGR, "abgr"},  {CL_sRGBA, "rgba"},
        {CL_sBGRA, "bgra"}, {CL_DEPTH, "r"},   {CL_LUMINANCE, "r"}, {CL_INTENSITY, "r"}};
    static const std::map<cl_uint, std::array<unsigned, 4>> packed = {{CL_UNORM_SHORT_565, {5, 6, 5}},
                                                                      {CL_UNORM_SHORT_555, {5, 5, 5}},
                                                                      {CL_UNORM_INT_101010, {10, 10, 10}}};
    stored = orders.at(format.image_channel_order);
    bits.fill(is({CL_UNORM_INT8, CL_SNORM_INT8, CL_SIGNED_INT8, CL_UNSIGNED_INT8}) ? 8
              : is({CL_FLOAT, CL_SIGNED_INT32, CL_UNSIGNED_INT32})                 ? 32
                                                                                   : 16);
    if (const auto found = packed.find(format.image_channel_data_type); found != packed.end())
      bits = found->second;
    bytes = std::bit_ceil(bits[0] * stored.size()) / 8;
  }

  bool is(std::initializer_list<cl_uint> types) const {
    return std::ranges::count(types, format.image_channel_data_type) != 0;
  }
  bool hasOrder(cl_uint one, cl_uint other) const {
    return format.image_channel_order == one || format.image_channel_order == other;
  }
  std::string suffix() const { return suffixOf(format.image_channel_data_type); }
  bool isSigned() const { return is({CL_SNORM_INT8, CL_SNORM_INT16}) || suffix() == "i"; }
  bool isReal() const { return is({CL_FLOAT, CL_HALF_FLOAT}); }
  double greatest(size_t place) const { return std::exp2(bits[place] - isSigned()) - 1; }

  double channel(const uint8_t* texel, size_t place) const {
    unsigned __int128 whole = 0;
    std::memcpy(&whole, texel, bytes);
    for (size_t before = 0; before < place; ++before) whole >>= bits[before];
    const auto field = static_cast<uint32_t>(whole & ((uint64_t{1} << bits[place]) - 1));
    if (isReal()) return is({CL_FLOAT}) ? std::bit_cast<float>(field) : cl_half_to_float(field);
    const double number = field > greatest(place) ? field - std::exp2(bits[place]) : field;
    if (suffix() != "f") return number;
    const double value = std::max(number / greatest(place), -1.0);
    if (!hasOrder(CL_sRGBA, CL_sBGRA) || place == 3) return value;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }

  size_t laneOf(size_t place) const { return std::string_view("rgba").find(stored[place]); }

  Pixel decode(const uint8_t* texel) const {
    Pixel pixel{0, 0, 0, 1};
    for (size_t place = 0; place < stored.size(); ++place) pixel[laneOf(place)] = channel(texel, place);
    if (hasOrder(CL_LUMINANCE, CL_INTENSITY))
      std::fill_n(pixel.begin(), format.image_channel_order == CL_INTENSITY ? 4 : 3, pixel[0]);
    return pixel;
  }

  /// Expects a channel to be what a write of `value` leaves.
  void expectWritten(const uint8_t* texel, size_t place, double value) const {
    const bool isInteger = suffix() != "f";
    const double top = isInteger ? greatest(place) : 1;
    if (!isReal()) value = std::clamp(value, !isSigned() ? 0 : isInteger ? -top - 1 : -1, top);
    const double steps = hasOrder(CL_sRGBA, CL_sBGRA) ? 1.2 : 0.6;
    const double tolerance = is({CL_HALF_FLOAT})     ? std::abs(value) / 1024
                             : isInteger || isReal() ? 0
                                                     : steps / greatest(place);
    EXPECT_NEAR(channel(texel, place), value, tolerance) << "channel " << place;
  }

  cl_image_format format;
  std::string stored;
  std::array<unsigned, 4> bits{};
  size_t bytes = 0;
};

struct Shape {
  std::string name;
  cl_image_desc description;
  size_t axes;
  std::string lanes;  ///< Of a coordinate.
};

void PrintTo(const Shape& shape, std::ostream* stream) { *stream << shape.name; }

const Shape shapes[] = {{"image1d_t", {CL_MEM_OBJECT_IMAGE1D, 7}, 1, "x"},
                        {"image1d_array_t", {CL_MEM_OBJECT_IMAGE1D_ARRAY, 7, 0, 0, 3}, 1, "xy"},
                        {"image2d_t", {CL_MEM_OBJECT_IMAGE2D, 7, 5}, 2, "xy"},
                        {"image2d_array_t", {CL_MEM_OBJECT_IMAGE2D_ARRAY, 7, 5, 0, 3}, 2, "xyzw"},
                        {"image3d_t", {CL_MEM_OBJECT_IMAGE3D, 7, 5, 3}, 3, "xyzw"}};

struct SamplingModel {
  const FormatModel& format;
  const std::vector<uint8_t>& texels;
  std::array<size_t, 3> size;
  size_t axes;
  cl_bool normalized;
  cl_addressing_mode addressing;
  cl_filter_mode filter;

  /// The indices along an axis, with their weights.
  std::vector<std::pair<int, double>> taps(double u, size_t axis) const {
    const auto length = static_cast<int>(size[axis]);
    if (axis >= axes) return {{std::clamp<int>(std::lrint(u), 0, length - 1), 1}};
    if (addressing == CL_ADDRESS_REPEAT) u -= std::floor(u);
    if (addressing == CL_ADDRESS_MIRRORED_REPEAT) u = std::abs(u - 2 * std::rint(u / 2));
    u = u * (normalized ? length : 1) - (filter == CL_FILTER_LINEAR ? 0.5 : 0);
    const auto address = [&](int i) {
      if (addressing == CL_ADDRESS_CLAMP) return i < length ? i : -1;
      return addressing == CL_ADDRESS_REPEAT ? (i + length) % length : std::clamp(i, 0, length - 1);
    };
    const auto first = static_cast<int>(std::floor(u));
    if (filter == CL_FILTER_NEAREST) return {{address(first), 1}};
    return {{address(first), 1 - (u - first)}, {address(first + 1), u - first}};
  }

  Pixel at(const Float4& coordinate) const {
    constexpr uint8_t border[16] = {};
    Pixel sum{};
    for (const auto& [z, zWeight] : taps(coordinate[2], 2)) {
      for (const auto& [y, yWeight] : taps(coordinate[1], 1)) {
        for (const auto& [x, xWeight] : taps(coordinate[0], 0)) {
          const bool isInside = std::min({x, y, z}) >= 0;
          const Pixel pixel =
              format.decode(isInside ? &texels[((z * size[1] + y) * size[0] + x) * format.bytes] : border);
          for (size_t lane = 0; lane < 4; ++lane) sum[lane] += pixel[lane] * xWeight * yWeight * zWeight;
        }
      }
    }
    return sum;
  }
};

class Sampling : public OpenClTest, public testing::WithParamInterface<Shape> {
 protected:
  static constexpr size_t count = 256;

  /// `coordinate` is an expression in `at`.
  void checkModes(cl_image_format format, const std::string& coordinate,
                  std::initializer_list<cl_bool> normalizations,
                  std::initializer_list<cl_filter_mode> filters, double linearTolerance = 0.015) {
    const FormatModel model(format);
    const Shape& shape = GetParam();
    const std::array<size_t, 3> size = regionOf(shape.description);
    std::vector<uint8_t> texels(size[0] * size[1] * size[2] * model.bytes);
    std::ranges::generate(texels, [&] { return static_cast<uint8_t>(random_()); });
    const Buffer image = makeImage(*this, format, shape.description, texels.data());
    const Kernel k = kernel("kernel void k(read_only " + shape.name +
                            " image, sampler_t s, global float4* in, global float4* out) {"
                            "  float4 at = in[get_global_id(0)];"
                            "  out[get_global_id(0)] = convert_float4(read_image" +
                            model.suffix() + "(image, s, " + coordinate + "." + shape.lanes + ")); }");
    setArgument(k, 0, image);
    for (const cl_bool normalized : normalizations) {
      const cl_addressing_mode last = normalized ? CL_ADDRESS_MIRRORED_REPEAT : CL_ADDRESS_CLAMP;
      for (cl_addressing_mode addressing = CL_ADDRESS_NONE; addressing <= last; ++addressing) {
        for (const cl_filter_mode filter : filters)
          checkMode(k, {model, texels, size, shape.axes, normalized, addressing, filter}, coordinate != "at",
                    filter == CL_FILTER_LINEAR ? linearTolerance : 1e-6);
      }
    }
  }

 private:
  /// At odd sixteenths of a pixel, so that no rounding decides which pixel is meant.
  std::vector<Float4> coordinatesFor(const SamplingModel& model, bool whole) {
    std::vector<Float4> coordinates(count);
    for (Float4& at : coordinates) {
      for (size_t axis = 0; axis < 3; ++axis) {
        const auto length = static_cast<float>(model.size[axis]);
        const float u =
            static_cast<float>(random_() % (model.size[axis] * 16 + 16)) / 8 - length / 2 - 15.0F / 16;
        at[axis] = whole ? std::floor(u) : model.normalized && axis < model.axes ? u / length : u;
      }
    }
    if (!whole && !model.normalized) coordinates[0] = {1e20F, 0.5F, 0.5F};
    return coordinates;
  }

  void checkMode(const Kernel& k, const SamplingModel& model, bool whole, double tolerance) {
    std::vector<Float4> coordinates = coordinatesFor(model, whole);
    const Sampler sampler =
        create(clCreateSampler, context, model.normalized, model.addressing, model.filter);
    const Buffer in = buffer(coordinates);
    const Buffer out = buffer(coordinates);
    setArgument(k, 1, sampler.get());
    setArgument(k, 2, in);
    setArgument(k, 3, out);
    enqueue(k, {{count}});
    const std::vector<Float4> pixels = read<Float4>(out);
    for (size_t i = 0; i < count; ++i) {
      coordinates[i][0] = std::min(coordinates[i][0], 1000.0F);
      const Pixel expected = model.at(coordinates[i]);
      for (size_t lane = 0; lane < 4; ++lane) {
        ASSERT_NEAR(pixels[i][lane], expected[lane], tolerance)
            << std::hex << "order " << model.format.format.image_channel_order << ", normalised "
            << model.normalized << ", addressing " << model.addressing << ", filter " << model.filter
            << ", lane " << lane << " at " << testing::PrintToString(coordinates[i]);
      }
    }
  }

  std::minstd_rand random_;
};

TEST_P(Sampling, FollowsEveryMode) {
  for (const cl_image_format format : {cl_image_format{CL_RGBA, CL_UNORM_INT16}, {CL_R, CL_UNORM_INT8}})
    checkModes(format, "at", {CL_FALSE, CL_TRUE}, {CL_FILTER_NEAREST, CL_FILTER_LINEAR});
}

TEST_P(Sampling, KeepsTheBorderOfASwizzledFormat) {
  for (const cl_image_format format : {cl_image_format{CL_A, CL_UNORM_INT8}, {CL_LUMINANCE, CL_SNORM_INT16}})
    checkModes(format, "at", {CL_FALSE}, {CL_FILTER_LINEAR});
}

TEST_P(Sampling, FiltersFormatsThatTextureUnitsConvertLoosely) {
  for (const cl_image_format format : {cl_image_format{CL_RGBA, CL_SNORM_INT8}, {CL_RGB, CL_UNORM_SHORT_565}})
    checkModes(format, "at", {CL_FALSE}, {CL_FILTER_LINEAR}, 1e-5);
}

TEST_P(Sampling, FiltersSignedValuesInEveryMode) {
  checkModes({CL_RG, CL_SNORM_INT16}, "at", {CL_FALSE, CL_TRUE}, {CL_FILTER_LINEAR}, 0x1p-7);
}

TEST_P(Sampling, ReadsIntegersAtWholeCoordinates) {
  checkModes({CL_RG, CL_SIGNED_INT16}, "convert_int4(at)", {CL_FALSE}, {CL_FILTER_NEAREST});
}

INSTANTIATE_TEST_SUITE_P(Types, Sampling, testing::ValuesIn(shapes),
                         [](const auto& info) { return info.param.name; });

class Formats : public OpenClTest {
 protected:
  static constexpr size_t width = 8;

  void checkAll(cl_mem_object_type type, const std::string& name, const std::string& coordinate) {
    std::vector<cl_image_format> formats(256);
    cl_uint found = 0;
    check(
        clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, type, formats.size(), formats.data(), &found),
        "formats");
    ASSERT_GE(found, 40U);
    std::map<std::string, Program> programs;
    for (const cl_image_format& format : std::span(formats).first(found)) {
      SCOPED_TRACE(testing::Message()
                   << std::hex << format.image_channel_order << " " << format.image_channel_data_type);
      const FormatModel model(format);
      const std::string lane = model.suffix() == "f" ? "float" : model.suffix() == "i" ? "int" : "uint";
      const std::string options = "-cl-std=CL3.0 -DIMAGE=" + name + " -DAT=" + coordinate +
                                  " -DPIXEL=" + lane + "4 -DREAD=read_image" + model.suffix() +
                                  " -DWRITE=write_image" + model.suffix();
      if (!programs.contains(lane)) programs[lane] = build(source, options);
      checkFormat(programs[lane], model, type);
    }
  }

 private:
  static constexpr const char* source = R"(
    kernel void put(write_only IMAGE image, global PIXEL* in) { int x = get_global_id(0); WRITE(image, AT, in[x]); }
    kernel void get(read_only IMAGE sampled, read_write IMAGE stored, global PIXEL* out) {
      int x = get_global_id(0);
      out[2 * x] = READ(sampled, AT);
      out[2 * x + 1] = READ(stored, AT);
    })";

  void checkFormat(cl_program program, const FormatModel& model, cl_mem_object_type type) {
    const auto valueOf = [&](uint32_t bits) -> double {
      if (model.suffix() == "f") return std::bit_cast<float>(bits);
      return model.isSigned() ? static_cast<double>(static_cast<int32_t>(bits)) : bits;
    };
    constexpr float reals[] = {0, 1, 0.002F, 0.3F, 0.77F, -0.4F, -3, 2.5F, 0.51F};
    constexpr int32_t integers[] = {0, 1, 100, -100, 200, -129, 40000, -70000, INT32_MAX};
    std::vector<uint32_t> colours(width * 4);
    for (size_t i = 0; i < colours.size(); ++i)
      colours[i] = model.suffix() == "f" ? std::bit_cast<uint32_t>(reals[i % 9]) : integers[i % 9];

    const Buffer storage = type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? buffer(width * model.bytes) : Buffer();
    const cl_image_desc shape{.image_type = type, .image_width = width, .image_height = 1, .buffer = storage};
    const Buffer image = makeImage(*this, model.format, shape);
    const Buffer out = buffer(2 * sizeof(Float4) * width);
    launch(Kernel(create(clCreateKernel, program, "put")), {{width}}, image, buffer(colours));
    launch(Kernel(create(clCreateKernel, program, "get")), {{width}}, image, image, out);
    const std::vector<uint8_t> texels = readImage(*this, image, shape);
    const std::vector<uint32_t> pixels = read<uint32_t>(out);
    for (size_t x = 0; x < width; ++x) {
      const uint8_t* texel = &texels[x * model.bytes];
      for (size_t place = 0; place < model.stored.size(); ++place)
        model.expectWritten(texel, place, valueOf(colours[4 * x + model.laneOf(place)]));
      for (size_t lane = 0; lane < 8; ++lane) {
        EXPECT_NEAR(valueOf(pixels[8 * x + lane]), model.decode(texel)[lane % 4],
                    model.hasOrder(CL_sRGBA, CL_sBGRA) ? 0.003 : 1e-6)
            << "pixel " << x << ", lane " << lane;
      }
    }
  }
};

TEST_F(Formats, AreWrittenAndReadInImages) { checkAll(CL_MEM_OBJECT_IMAGE2D, "image2d_t", "(int2)(x,0)"); }

TEST_F(Formats, AreWrittenAndReadInBuffers) {
  checkAll(CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t", "x");
}

TEST_F(Kernels, WriteAndSampleMipmaps) {
  const Program program = build(R"(
    #pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable
    kernel void put(read_write image2d_t image, int level) {
      write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), level, (float4)(10 * level + get_global_id(0)));
    }
    kernel void get(read_only image2d_t image, sampler_t s, global float* out) {
      float2 at = (float2)(0.5625f, 0.5f);
      out[0] = read_imagef(image, s, at).x;
      out[1] = read_imagef(image, s, at, 1.25f).x;
      out[2] = read_imagef(image, s, at, 9.0f).x;
      out[3] = read_imagef(image, s, at, (float2)(0.125f, 0), (float2)(0, 0.5f)).x;
      out[4] = get_image_num_mip_levels(image);
    })",
                                "-cl-std=CL3.0");
  const cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8, .num_mip_levels = 4};
  const Buffer image = makeImage(*this, {CL_R, CL_FLOAT}, shape);
  for (cl_uint level = 0; level < 4; ++level)
    launch(Kernel(create(clCreateKernel, program, "put")), {{8U >> level, 8U >> level}}, image, level);

  const auto expect = [&](std::vector<cl_sampler_properties> properties, const std::vector<float>& expected) {
    properties.insert(properties.end(), {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP_TO_EDGE, 0});
    const Sampler sampler = create(clCreateSamplerWithProperties, context, properties.data());
    const Buffer out = buffer(expected.size() * sizeof(float));
    launch(Kernel(create(clCreateKernel, program, "get")), {{1}}, image, sampler.get(), out);
    EXPECT_THAT(read<float>(out), testing::Pointwise(testing::FloatNear(0.05F), expected));
  };
  expect({}, {4, 12, 30, 21, 4});
  expect({CL_SAMPLER_MIP_FILTER_MODE_KHR, CL_FILTER_LINEAR}, {4, 14.25, 30, 21, 4});
  expect({CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR}, {4, 11.75, 30, 20.625, 4});
  expect({CL_SAMPLER_LOD_MIN_KHR, std::bit_cast<uint32_t>(1.0F), CL_SAMPLER_LOD_MAX_KHR,
          std::bit_cast<uint32_t>(2.0F)},
         {12, 12, 21, 21, 4});
}

TEST_F(Kernels, RefuseImagesThatDoNotFit) {
  const Kernel k =
      kernel("kernel void k(read_only image2d_t a, write_only image2d_t b, sampler_t s, global int* p) {}");
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  const cl_image_desc& flat = shapes[2].description;
  const auto set = [&](cl_uint index, const Buffer& memory) {
    return clSetKernelArg(k, index, sizeof(cl_mem), memory.list());
  };
  const auto image = [&](cl_mem_flags flags) {
    return Buffer(create(clCreateImage, context, flags, &format, &flat, nullptr));
  };
  EXPECT_EQ(set(0, image(CL_MEM_WRITE_ONLY)), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(set(1, image(CL_MEM_READ_ONLY)), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(set(0, makeImage(*this, format, shapes[4].description)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(set(0, buffer(64)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(set(0, nullptr), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(set(2, image(0)), CL_INVALID_SAMPLER);
  EXPECT_EQ(set(3, image(0)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(k, 0, 4, image(0).list()), CL_INVALID_ARG_SIZE);

  const Sampler sampler = create(clCreateSamplerWithProperties, context, nullptr);
  setArguments(k, image(0), image(0), sampler.get(), Buffer());
  EXPECT_EQ(clEnqueueTask(queue, k, 0, nullptr, nullptr), CL_INVALID_KERNEL_ARGS)
      << "the images have been released";
}

TEST_F(Kernels, SamplersHaveDefaultsAndRefuseBadProperties) {
  const Sampler sampler = create(clCreateSamplerWithProperties, context, nullptr);
  EXPECT_EQ(info<cl_bool>(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
  EXPECT_EQ(info<cl_addressing_mode>(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
            CL_ADDRESS_CLAMP);
  EXPECT_EQ(info<cl_filter_mode>(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_NEAREST);
  const std::vector<cl_sampler_properties> lists[] = {
      {CL_SAMPLER_FILTER_MODE, CL_ADDRESS_CLAMP, 0},
      {CL_SAMPLER_ADDRESSING_MODE, CL_FILTER_LINEAR, 0},
      {CL_SAMPLER_CONTEXT, 1, 0},
      {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0}};
  for (const std::vector<cl_sampler_properties>& list : lists) {
    cl_int code = CL_SUCCESS;
    EXPECT_EQ(clCreateSamplerWithProperties(context, list.data(), &code), nullptr);
    EXPECT_EQ(code, CL_INVALID_VALUE);
  }
}

}  // namespace
}  // namespace scoria::test
