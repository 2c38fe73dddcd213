// Every internal format that must map, from OpenGL to a kernel and back.

#include <bit>
#include <cmath>
#include <cstring>

#include "tests/gl/fixture.hpp"

namespace scoria::test {
namespace {

struct Row {
  const char* name;
  GLenum internal;
  GLenum layout;
  GLenum type;
  cl_image_format expected;
};

#define ROW(internal, layout, type, order, channelType)       \
  Row {                                                       \
    #internal, internal, layout, type, { order, channelType } \
  }
const Row rows[] = {
    ROW(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, CL_RGBA, CL_UNORM_INT8),
    ROW(GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, CL_sRGBA, CL_UNORM_INT8),
    ROW(GL_RGBA, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, CL_RGBA, CL_UNORM_INT8),
    ROW(GL_BGRA, GL_BGRA, GL_UNSIGNED_BYTE, CL_BGRA, CL_UNORM_INT8),
    ROW(GL_RGBA8_SNORM, GL_RGBA, GL_BYTE, CL_RGBA, CL_SNORM_INT8),
    ROW(GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, CL_RGBA, CL_UNORM_INT16),
    ROW(GL_RGBA16_SNORM, GL_RGBA, GL_SHORT, CL_RGBA, CL_SNORM_INT16),
    ROW(GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, CL_RGBA, CL_HALF_FLOAT),
    ROW(GL_RGBA32F, GL_RGBA, GL_FLOAT, CL_RGBA, CL_FLOAT),
    ROW(GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE, CL_RGBA, CL_SIGNED_INT8),
    ROW(GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT, CL_RGBA, CL_SIGNED_INT16),
    ROW(GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, CL_RGBA, CL_SIGNED_INT32),
    ROW(GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, CL_RGBA, CL_UNSIGNED_INT8),
    ROW(GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, CL_RGBA, CL_UNSIGNED_INT16),
    ROW(GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, CL_RGBA, CL_UNSIGNED_INT32),
    ROW(GL_R8, GL_RED, GL_UNSIGNED_BYTE, CL_R, CL_UNORM_INT8),
    ROW(GL_R8_SNORM, GL_RED, GL_BYTE, CL_R, CL_SNORM_INT8),
    ROW(GL_R16, GL_RED, GL_UNSIGNED_SHORT, CL_R, CL_UNORM_INT16),
    ROW(GL_R16_SNORM, GL_RED, GL_SHORT, CL_R, CL_SNORM_INT16),
    ROW(GL_R16F, GL_RED, GL_HALF_FLOAT, CL_R, CL_HALF_FLOAT),
    ROW(GL_R32F, GL_RED, GL_FLOAT, CL_R, CL_FLOAT),
    ROW(GL_R8I, GL_RED_INTEGER, GL_BYTE, CL_R, CL_SIGNED_INT8),
    ROW(GL_R16I, GL_RED_INTEGER, GL_SHORT, CL_R, CL_SIGNED_INT16),
    ROW(GL_R32I, GL_RED_INTEGER, GL_INT, CL_R, CL_SIGNED_INT32),
    ROW(GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, CL_R, CL_UNSIGNED_INT8),
    ROW(GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT, CL_R, CL_UNSIGNED_INT16),
    ROW(GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, CL_R, CL_UNSIGNED_INT32),
    ROW(GL_RG8, GL_RG, GL_UNSIGNED_BYTE, CL_RG, CL_UNORM_INT8),
    ROW(GL_RG8_SNORM, GL_RG, GL_BYTE, CL_RG, CL_SNORM_INT8),
    ROW(GL_RG16, GL_RG, GL_UNSIGNED_SHORT, CL_RG, CL_UNORM_INT16),
    ROW(GL_RG16_SNORM, GL_RG, GL_SHORT, CL_RG, CL_SNORM_INT16),
    ROW(GL_RG16F, GL_RG, GL_HALF_FLOAT, CL_RG, CL_HALF_FLOAT),
    ROW(GL_RG32F, GL_RG, GL_FLOAT, CL_RG, CL_FLOAT),
    ROW(GL_RG8I, GL_RG_INTEGER, GL_BYTE, CL_RG, CL_SIGNED_INT8),
    ROW(GL_RG16I, GL_RG_INTEGER, GL_SHORT, CL_RG, CL_SIGNED_INT16),
    ROW(GL_RG32I, GL_RG_INTEGER, GL_INT, CL_RG, CL_SIGNED_INT32),
    ROW(GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE, CL_RG, CL_UNSIGNED_INT8),
    ROW(GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT, CL_RG, CL_UNSIGNED_INT16),
    ROW(GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, CL_RG, CL_UNSIGNED_INT32),
    ROW(GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, CL_DEPTH, CL_FLOAT),
    ROW(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, CL_DEPTH, CL_UNORM_INT16),
    ROW(GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, CL_DEPTH_STENCIL, CL_UNORM_INT24),
    ROW(GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, CL_DEPTH_STENCIL,
        CL_FLOAT),
};
static_assert(std::size(rows) == 43);

constexpr size_t width = 37;
constexpr size_t height = 19;

/// One component, as it is stored and as a kernel sees it.
struct Component {
  uint32_t stored;
  double value;
};

double decodeSrgb(double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); }

Component componentOf(const Row& row, uint32_t random) {
  const auto unorm = [&](int bits) {
    return Component{random >> (32 - bits), (random >> (32 - bits)) / (std::exp2(bits) - 1)};
  };
  const auto sint = [&](int bits) {
    const int32_t value = static_cast<int32_t>(random) >> (32 - bits);
    return Component{static_cast<uint32_t>(value), static_cast<double>(value)};
  };
  const auto snorm = [&](int bits) {
    const double most = std::exp2(bits - 1) - 1;
    const double value = std::max(sint(bits).value, -most);
    return Component{static_cast<uint32_t>(static_cast<int32_t>(value)), value / most};
  };
  const auto uint = [&](int bits) {
    return Component{random >> (32 - bits), static_cast<double>(random >> (32 - bits))};
  };
  switch (row.expected.image_channel_data_type) {
    case CL_UNORM_INT8: return unorm(8);
    case CL_UNORM_INT16: return unorm(16);
    case CL_UNORM_INT24: return {random, unorm(24).value};
    case CL_SNORM_INT8: return snorm(8);
    case CL_SNORM_INT16: return snorm(16);
    case CL_SIGNED_INT8: return sint(8);
    case CL_SIGNED_INT16: return sint(16);
    case CL_SIGNED_INT32: return sint(32);
    case CL_UNSIGNED_INT8: return uint(8);
    case CL_UNSIGNED_INT16: return uint(16);
    case CL_UNSIGNED_INT32: return uint(32);
    case CL_HALF_FLOAT: {
      const uint32_t sign = random >> 31, exponent = 1 + random % 30, fraction = random >> 12 & 1023;
      return {sign << 15 | exponent << 10 | fraction,
              std::ldexp((sign ? -1 : 1) * (1024.0 + fraction), static_cast<int>(exponent) - 25)};
    }
    default: {
      const bool isDepth = row.layout == GL_DEPTH_COMPONENT || row.layout == GL_DEPTH_STENCIL;
      const auto value = static_cast<float>(isDepth ? unorm(24).value : sint(32).value / 1000);
      return {std::bit_cast<uint32_t>(value), value};
    }
  }
}

/// A texture's content, as OpenGL takes it and as four numbers a texel.
struct Picture {
  Picture(const Row& row, uint32_t seed) {
    const cl_channel_order order = row.expected.image_channel_order;
    const size_t channels = order == CL_RG                                              ? 2
                            : order == CL_RGBA || order == CL_BGRA || order == CL_sRGBA ? 4
                                                                                        : 1;
    const Words random = pattern(width * height * 4, seed);
    for (size_t texel = 0; texel < width * height; ++texel) {
      double color[4] = {0, 0, 0, 1};
      for (size_t channel = 0; channel < channels; ++channel) {
        const auto [stored, value] = componentOf(row, random[4 * texel + channel]);
        append(stored, componentBytes(row.type));
        color[channel] = order == CL_sRGBA && channel < 3 ? decodeSrgb(value) : value;
      }
      if (row.type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV) append(texel % 256, 4);
      if (order == CL_BGRA) std::swap(color[0], color[2]);
      values.insert(values.end(), color, color + 4);
    }
  }

  static size_t componentBytes(GLenum type) {
    if (type == GL_BYTE || type == GL_UNSIGNED_BYTE || type == GL_UNSIGNED_INT_8_8_8_8_REV) return 1;
    return type == GL_SHORT || type == GL_UNSIGNED_SHORT || type == GL_HALF_FLOAT ? 2 : 4;
  }
  void append(uint32_t word, size_t count) {
    for (size_t i = 0; i < count; ++i) bytes.push_back(word >> 8 * i);
  }

  std::vector<uint8_t> bytes;
  std::vector<double> values;
};

constexpr char source[] = R"(
  #define AT (int2)(get_global_id(0), get_global_id(1))
  #define INDEX get_global_id(1) * get_global_size(0) + get_global_id(0)
  #ifdef DEPTH
  kernel void load(read_only image2d_depth_t image, global float4* out) { out[INDEX] = (float4)(read_imagef(image, AT), 0, 0, 1); }
  kernel void store(write_only image2d_depth_t image, global float4* in) { write_imagef(image, AT, in[INDEX].x); }
  #else
  kernel void load(read_only image2d_t image, global TEXEL* out) { out[INDEX] = READ(image, AT); }
  kernel void store(write_only image2d_t image, global TEXEL* in) { WRITE(image, AT, in[INDEX]); }
  #endif
)";

struct Case {
  Api api;
  Row row;
};

class Formats : public testing::TestWithParam<Case> {
 protected:
  const Row& row = GetParam().row;
  const bool embedded = GetParam().api == Api::Embedded;
  const GLenum type = embedded && row.type == GL_UNSIGNED_INT_8_8_8_8_REV ? GL_UNSIGNED_BYTE : row.type;
  const CheckedSession& cl = enter(GetParam().api);
  const cl_channel_type channelType = row.expected.image_channel_data_type;
  const bool isSigned = channelType >= CL_SIGNED_INT8 && channelType <= CL_SIGNED_INT32;
  const bool isUnsigned = channelType >= CL_UNSIGNED_INT8 && channelType <= CL_UNSIGNED_INT32;

  Kernel kernel(const char* name) const {
    const std::string suffix = isSigned ? "i" : isUnsigned ? "ui" : "f";
    const std::string texel = isSigned ? "int4" : isUnsigned ? "uint4" : "float4";
    const bool isDepth = row.layout == GL_DEPTH_COMPONENT || row.layout == GL_DEPTH_STENCIL;
    return cl.kernel(
        source, name,
        isDepth ? "-DDEPTH"
                : "-DTEXEL=" + texel + " -DREAD=read_image" + suffix + " -DWRITE=write_image" + suffix);
  }

  GLuint upload(const Picture& picture) const {
    const GLuint texture = newTexture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, row.internal, width, height, 0, row.layout, type, picture.bytes.data());
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    return texture;
  }

  /// Integers and floats must be equal. A normalised value must be the nearest float or one of the next two,
  /// and an sRGB one must lie within half a step.
  bool agrees(uint32_t actual, double expected) const {
    if (isSigned) return static_cast<int32_t>(actual) == expected;
    if (isUnsigned) return actual == expected;
    const double value = std::bit_cast<float>(actual);
    if (channelType == CL_FLOAT || channelType == CL_HALF_FLOAT) return value == expected;
    if (row.expected.image_channel_order != CL_sRGBA)
      return std::abs(value - expected) <= std::abs(expected) * 0x1p-22;
    const auto encode = [](double c) {
      return c <= 0.0031308 ? c * 12.92 : 1.055 * std::pow(c, 1 / 2.4) - 0.055;
    };
    return std::abs(encode(value) - encode(expected)) < 0.5 / 255;
  }

  void expectKernelSees(GLuint texture, const Picture& picture) const {
    const Buffer image = cl.shareTexture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture);
    const auto format = info<cl_image_format>(clGetImageInfo, image, CL_IMAGE_FORMAT);
    EXPECT_EQ(format.image_channel_order, row.expected.image_channel_order);
    EXPECT_EQ(format.image_channel_data_type, channelType);
    const Buffer out = cl.buffer(picture.values.size() * sizeof(uint32_t));
    cl.use(image, kernel("load"), {{width, height}}, out);
    const Words actual = cl.read<uint32_t>(out);
    for (size_t i = 0; i < actual.size(); ++i) {
      ASSERT_TRUE(agrees(actual[i], picture.values[i]))
          << "component " << i << " is " << actual[i] << " (" << std::bit_cast<float>(actual[i]) << "), not "
          << picture.values[i];
    }
  }
};

TEST_P(Formats, GoToAKernelAndBack) {
  const Picture before(row, 0);
  const GLuint texture = upload(before);
  expectKernelSees(texture, before);
  // OpenCL asks only for reads of these.
  if (row.layout == GL_DEPTH_STENCIL) return;

  const Picture after(row, 1);
  Words colors;
  for (const double value : after.values)
    colors.push_back(isSigned || isUnsigned ? static_cast<int64_t>(value)
                                            : std::bit_cast<uint32_t>(static_cast<float>(value)));
  cl.use(cl.shareTexture(CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, texture), kernel("store"), {{width, height}},
         cl.buffer(colors));
  // OpenGL ES cannot read most textures back, so a second image does, by the route that has just passed.
  if (embedded) return expectKernelSees(texture, after);
  std::vector<uint8_t> bytes(after.bytes.size());
  glGetTexImage(GL_TEXTURE_2D, 0, row.layout, type, bytes.data());
  EXPECT_EQ(bytes, after.bytes);
}

std::vector<Case> casesOf(Api api) {
  std::vector<Case> cases;
  for (const Row& row : rows) {
    // Only OpenGL ES has it as an internal format.
    if (row.internal != GL_BGRA || api == Api::Embedded) cases.push_back({api, row});
  }
  return cases;
}

std::string nameOf(const testing::TestParamInfo<Case>& info) { return info.param.row.name; }

INSTANTIATE_TEST_SUITE_P(Desktop, Formats, testing::ValuesIn(casesOf(Api::Desktop)), nameOf);
INSTANTIATE_TEST_SUITE_P(Embedded, Formats, testing::ValuesIn(casesOf(Api::Embedded)), nameOf);

}  // namespace
}  // namespace scoria::test
