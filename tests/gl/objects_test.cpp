// Every kind of OpenGL object, and what the queries say of it.

#include <array>

#include "tests/gl/fixture.hpp"

namespace scoria::test {
namespace {

using Size = std::array<size_t, 3>;

void expectObject(cl_mem memory, cl_gl_object_type type, GLuint name) {
  cl_gl_object_type actualType = 0;
  GLuint actualName = 0;
  ASSERT_EQ(clGetGLObjectInfo(memory, &actualType, &actualName), CL_SUCCESS);
  EXPECT_EQ(actualType, type);
  EXPECT_EQ(actualName, name);
}

/// Acquires an image, reads it, writes `next` to it and releases it. Gives what it read.
Words exchange(const CheckedSession& cl, cl_mem image, const Size& size, const Words& next,
               const Size& origin = {}) {
  Words texels(next.size());
  cl.acquire({image});
  check(clEnqueueReadImage(cl.queue, image, CL_TRUE, origin.data(), size.data(), 0, 0, texels.data(), 0,
                           nullptr, nullptr),
        "read");
  check(clEnqueueWriteImage(cl.queue, image, CL_TRUE, origin.data(), size.data(), 0, 0, next.data(), 0,
                            nullptr, nullptr),
        "write");
  cl.release({image});
  return texels;
}

struct TargetCase {
  const char* name;
  GLenum target;
  cl_gl_object_type objectType;
  cl_mem_object_type memoryType;
  GLint level;
  Size base;  ///< The size of level 0, with layers on the first free axis.
  Size size;  ///< That of `level`.
};

// clang-format off
const TargetCase targetCases[] = {
  {"1D",           GL_TEXTURE_1D,        CL_GL_OBJECT_TEXTURE1D,       CL_MEM_OBJECT_IMAGE1D,       0, {300, 1, 1}, {300, 1, 1}},
  {"1DLevel",      GL_TEXTURE_1D,        CL_GL_OBJECT_TEXTURE1D,       CL_MEM_OBJECT_IMAGE1D,       2, {300, 1, 1}, {75, 1, 1}},
  {"1DArray",      GL_TEXTURE_1D_ARRAY,  CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY, 0, {70, 5, 1},  {70, 5, 1}},
  {"1DArrayLevel", GL_TEXTURE_1D_ARRAY,  CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, {70, 5, 1},  {35, 5, 1}},
  {"2D",           GL_TEXTURE_2D,        CL_GL_OBJECT_TEXTURE2D,       CL_MEM_OBJECT_IMAGE2D,       0, {531, 270, 1}, {531, 270, 1}},
  {"2DLevel",      GL_TEXTURE_2D,        CL_GL_OBJECT_TEXTURE2D,       CL_MEM_OBJECT_IMAGE2D,       2, {70, 45, 1}, {17, 11, 1}},
  {"2DOneTexel",   GL_TEXTURE_2D,        CL_GL_OBJECT_TEXTURE2D,       CL_MEM_OBJECT_IMAGE2D,       2, {4, 4, 1},   {1, 1, 1}},
  {"Rectangle",    GL_TEXTURE_RECTANGLE, CL_GL_OBJECT_TEXTURE2D,       CL_MEM_OBJECT_IMAGE2D,       0, {33, 21, 1}, {33, 21, 1}},
  {"2DArray",      GL_TEXTURE_2D_ARRAY,  CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY, 0, {33, 21, 5}, {33, 21, 5}},
  {"2DArrayLevel", GL_TEXTURE_2D_ARRAY,  CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY, 1, {33, 21, 5}, {16, 10, 5}},
  {"3D",           GL_TEXTURE_3D,        CL_GL_OBJECT_TEXTURE3D,       CL_MEM_OBJECT_IMAGE3D,       0, {33, 21, 9}, {33, 21, 9}},
  {"3DLevel",      GL_TEXTURE_3D,        CL_GL_OBJECT_TEXTURE3D,       CL_MEM_OBJECT_IMAGE3D,       1, {33, 21, 9}, {16, 10, 4}},
};
// clang-format on

using Targets = testing::TestWithParam<std::tuple<TargetCase, GLenum>>;

TEST_P(Targets, ShareOneLevel) {
  const CheckedSession& cl = enter(Api::Core);
  const auto& [test, internal] = GetParam();
  const GLenum target = test.target;
  const GLuint texture = newTexture(target);
  const Words before = pattern(test.size[0] * test.size[1] * test.size[2]);
  const auto define = [&](GLint level, const Size& size, const void* texels) {
    if (target == GL_TEXTURE_1D)
      return glTexImage1D(target, level, internal, size[0], 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    if (size[2] == 1)
      return glTexImage2D(target, level, internal, size[0], size[1], 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexImage3D(target, level, internal, size[0], size[1], size[2], 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  };
  define(0, test.base, nullptr);
  if (test.level > 0) glGenerateMipmap(target);
  define(test.level, test.size, before.data());

  const Buffer image = cl.shareTexture(CL_MEM_READ_WRITE, target, test.level, texture);
  expectObject(image, test.objectType, texture);
  EXPECT_EQ(info<cl_mem_object_type>(clGetMemObjectInfo, image, CL_MEM_TYPE), test.memoryType);
  EXPECT_EQ(info<size_t>(clGetImageInfo, image, CL_IMAGE_WIDTH), test.size[0]);
  EXPECT_EQ(info<GLenum>(clGetGLTextureInfo, image, CL_GL_TEXTURE_TARGET), target);
  EXPECT_EQ(info<GLint>(clGetGLTextureInfo, image, CL_GL_MIPMAP_LEVEL), test.level);
  EXPECT_EQ(info<GLsizei>(clGetGLTextureInfo, image, CL_GL_NUM_SAMPLES), 1);

  const Words after = pattern(before.size(), 1);
  EXPECT_EQ(exchange(cl, image, test.size, after), before);
  EXPECT_EQ(textureContent(after.size(), target, test.level), after);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

INSTANTIATE_TEST_SUITE_P(All, Targets,
                         testing::Combine(testing::ValuesIn(targetCases), testing::Values(GL_RGBA8, GL_RGBA)),
                         [](const auto& info) {
                           return std::get<0>(info.param).name +
                                  std::string(std::get<1>(info.param) == GL_RGBA ? "Unsized" : "");
                         });

TEST(Textures, CubeFacesAreApart) {
  const CheckedSession& cl = enter(Api::Core);
  const GLuint texture = newTexture(GL_TEXTURE_CUBE_MAP);
  glTexStorage2D(GL_TEXTURE_CUBE_MAP, 2, GL_RGBA8, 18, 18);
  const auto face = [](uint32_t index) { return GL_TEXTURE_CUBE_MAP_POSITIVE_X + index; };
  for (uint32_t i = 0; i < 6; ++i)
    glTexSubImage2D(face(i), 1, 0, 0, 9, 9, GL_RGBA, GL_UNSIGNED_BYTE, pattern(81, i).data());
  for (uint32_t i = 0; i < 6; ++i) {
    const Buffer image = cl.shareTexture(CL_MEM_READ_WRITE, face(i), 1, texture);
    expectObject(image, CL_GL_OBJECT_TEXTURE2D, texture);
    EXPECT_EQ(info<GLenum>(clGetGLTextureInfo, image, CL_GL_TEXTURE_TARGET), face(i));
    EXPECT_EQ(exchange(cl, image, {9, 9, 1}, pattern(81, 10 + i)), pattern(81, i));
  }
  for (uint32_t i = 0; i < 6; ++i) EXPECT_EQ(textureContent(81, face(i), 1), pattern(81, 10 + i));
}

TEST(Textures, ALevelOfIncompleteMipmapsThatNoFilterNeeds) {
  const CheckedSession& cl = enter(Api::Desktop);
  const GLuint texture = newRow(pattern(16));
  glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pattern(8, 1).data());
  EXPECT_EQ(
      exchange(cl, cl.shareTexture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 1, texture), {8, 1, 1}, pattern(8, 2)),
      pattern(8, 1));
  EXPECT_EQ(textureContent(8, GL_TEXTURE_2D, 1), pattern(8, 2));
  EXPECT_EQ(textureContent(16), pattern(16));
}

TEST(Textures, ANegativeLevelSharesThemAll) {
  const CheckedSession& cl = enter(Api::Core);
  const GLuint texture = newTexture(GL_TEXTURE_2D);
  glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, 80, 48);
  const auto texels = [](uint32_t level, uint32_t seed) {
    return pattern((80 >> level) * (48 >> level), seed + level);
  };
  for (uint32_t level = 0; level < 3; ++level)
    glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, 80 >> level, 48 >> level, GL_RGBA, GL_UNSIGNED_BYTE,
                    texels(level, 0).data());
  const Buffer image = cl.shareTexture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, -1, texture);
  EXPECT_EQ(info<cl_uint>(clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS), 3);
  for (uint32_t level = 0; level < 3; ++level) {
    EXPECT_EQ(exchange(cl, image, {80U >> level, 48U >> level, 1}, texels(level, 5), {0, 0, level}),
              texels(level, 0));
    EXPECT_EQ(textureContent(texels(level, 5).size(), GL_TEXTURE_2D, level), texels(level, 5));
  }
}

TEST(Textures, SamplingStateDoesNotShow) {
  const CheckedSession& cl = enter(Api::Core);
  const GLuint texture = newTexture(GL_TEXTURE_2D);
  const std::vector<float> depths{0.25F, 0.5F, 0.75F};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, 3, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_ONE);
  EXPECT_EQ(exchange(cl, cl.shareTexture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, texture), {3, 1, 1}, Words(3)),
            (Words{0x3E800000, 0x3F000000, 0x3F400000}));
}

TEST(Textures, AWriteOnlyImageKeepsWhatIsNotWritten) {
  const CheckedSession& cl = enter(Api::Desktop);
  Words texels = pattern(8);
  cl.use(cl.shareTexture(CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, newRow(texels)),
         cl.kernel("kernel void k(write_only image2d_t image) { write_imagef(image, (int2)(3, 0), 1); }"),
         {{1}});
  texels[3] = UINT32_MAX;
  EXPECT_EQ(textureContent(8), texels);
}

TEST(Textures, AWriteOfDepthKeepsTheStencil) {
  const CheckedSession& cl = enter(Api::Core);
  const GLuint texture = newTexture(GL_TEXTURE_2D);
  Words texels{0x12345607, 0x89ABCD09};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, 2, 1, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8,
               texels.data());
  cl.use(cl.shareTexture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, texture),
         cl.kernel("kernel void k(write_only image2d_depth_t image) { write_imagef(image, (int2)0, 1); }"),
         {{1}});
  glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, texels.data());
  EXPECT_EQ(texels, (Words{0xFFFFFF07, 0x89ABCD09}));
}

TEST(Textures, OneThatIsOnlyReadIsNotCopiedBack) {
  const CheckedSession& cl = enter(Api::Desktop);
  const Buffer image = cl.shareTexture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, newRow(pattern(8)));
  const bool onGpu = info<cl_device_type>(clGetDeviceInfo, cl.device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU;
  EXPECT_THAT(logOf([&] { cl.acquire({image}); }),
              testing::HasSubstr(onGpu ? "copied by a compute shader" : "copied by glCopyImageSubData"));
  EXPECT_THAT(logOf([&] { cl.release({image}); }), testing::Not(testing::HasSubstr("copied")));
}

/// Binds a new framebuffer, to attach things to.
void newFramebuffer() {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

using Apis = testing::TestWithParam<Api>;

TEST_P(Apis, Renderbuffer) {
  const CheckedSession& cl = enter(GetParam());
  GLuint renderbuffer = 0;
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 21, 10);
  const Buffer image = cl.shareRenderbuffer(CL_MEM_READ_WRITE, renderbuffer);
  expectObject(image, CL_GL_OBJECT_RENDERBUFFER, renderbuffer);

  newFramebuffer();
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
  glClearColor(1, 0, 0.2F, 0.4F);
  glClear(GL_COLOR_BUFFER_BIT);
  EXPECT_EQ(exchange(cl, image, {21, 10, 1}, pattern(210)), Words(210, 0x663300FF));
  Words texels(210);
  glReadPixels(0, 0, 21, 10, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_EQ(texels, pattern(210));
}

TEST_P(Apis, BuffersOfAnySize) {
  const CheckedSession& cl = enter(GetParam());
  for (const size_t count : {1, 64, 1021, 1 << 18}) {
    const GLuint name = newBuffer(pattern(count));
    const Buffer buffer = cl.shareBuffer(CL_MEM_READ_WRITE, name);
    expectObject(buffer, CL_GL_OBJECT_BUFFER, name);
    EXPECT_EQ(info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE), 4 * count);
    cl.increment(buffer);
    EXPECT_EQ(bufferContent(count), plusOne(pattern(count)));
  }
}

TEST_P(Apis, ARangeOfABufferAsATexture) {
  const CheckedSession& cl = enter(GetParam());
  Words words = pattern(400);
  const GLuint buffer = newBuffer(words);
  const GLuint texture = newTexture(GL_TEXTURE_BUFFER);
  glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA8, buffer, 4 * 64, 4 * 100);
  const Buffer image = cl.shareTexture(CL_MEM_READ_WRITE, GL_TEXTURE_BUFFER, 0, texture);
  expectObject(image, CL_GL_OBJECT_TEXTURE_BUFFER, texture);
  EXPECT_EQ(info<cl_mem_object_type>(clGetMemObjectInfo, image, CL_MEM_TYPE), CL_MEM_OBJECT_IMAGE1D_BUFFER);
  EXPECT_EQ(exchange(cl, image, {100, 1, 1}, pattern(100, 1)), Words(&words[64], &words[164]));
  std::ranges::copy(pattern(100, 1), &words[64]);
  EXPECT_EQ(bufferContent(400), words);
}

/// Gives each sample of the framebuffer a colour and a depth that tell it, and `layer`, from the others.
void drawSamples(Api api, int layer) {
  const std::string version =
      api == Api::Embedded ? "#version 320 es\nprecision highp float;\n" : "#version 400\n";
  const std::pair<GLenum, std::string> stages[] = {
      {GL_VERTEX_SHADER,
       "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"},
      {GL_FRAGMENT_SHADER,
       "out vec4 color; void main() { color = vec4(gl_FragDepth = float(int(gl_FragCoord.x) + 8 * "
       "int(gl_FragCoord.y) + 16 * gl_SampleID + 128 * " +
           std::to_string(layer) + ") / 256.0); }"}};
  const GLuint program = glCreateProgram();
  for (const auto& [type, body] : stages) {
    const GLuint shader = glCreateShader(type);
    const char* parts[] = {version.c_str(), body.c_str()};
    glShaderSource(shader, 2, parts, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  GLuint vertices = 0;
  glGenVertexArrays(1, &vertices);
  glBindVertexArray(vertices);
  glViewport(0, 0, 8, 2);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_ALWAYS);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

TEST_P(Apis, EachSampleOfAMultisampleTexture) {
  constexpr char source[] = R"(
    #pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
    kernel void k(read_only IMAGE image, global float* out) {
      int i = get_global_id(0), samples = get_image_num_samples(image);
      out[i] = ((float4)read_imagef(image, (int4)(i % 8, i / 8 % 2, i / 16 / samples, 0).AXES, i / 16 % samples)).x;
    })";
  const CheckedSession& cl = enter(GetParam());
  for (const bool isDepth : {false, true}) {
    for (const int layers : {1, 2}) {
      const GLenum target = layers == 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
      const GLenum internal = isDepth ? GL_DEPTH_COMPONENT32F : GL_RGBA16F;
      const GLenum point = isDepth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
      const GLuint texture = newTexture(target);
      if (layers == 1) glTexStorage2DMultisample(target, 4, internal, 8, 2, GL_TRUE);
      if (layers == 2) glTexStorage3DMultisample(target, 4, internal, 8, 2, layers, GL_TRUE);
      newFramebuffer();
      std::vector<float> expected;
      for (int layer = 0; layer < layers; ++layer) {
        if (layers == 1) glFramebufferTexture2D(GL_FRAMEBUFFER, point, target, texture, 0);
        if (layers == 2) glFramebufferTextureLayer(GL_FRAMEBUFFER, point, texture, 0, layer);
        drawSamples(GetParam(), layer);
        for (int i = 0; i < 64; ++i) expected.push_back(static_cast<float>(i + 128 * layer) / 256);
      }
      ASSERT_EQ(glGetError(), GL_NO_ERROR);

      const Buffer image = cl.shareTexture(CL_MEM_READ_ONLY, target, 0, texture);
      EXPECT_EQ(info<GLsizei>(clGetGLTextureInfo, image, CL_GL_NUM_SAMPLES), 4);
      const std::string options = std::string(layers == 1 ? "-DAXES=xy -DIMAGE=image2d_msaa"
                                                          : "-DAXES=xyzw -DIMAGE=image2d_array_msaa") +
                                  (isDepth ? "_depth_t" : "_t");
      const Buffer out = cl.buffer(expected.size() * sizeof(float));
      cl.use(image, cl.kernel(source, "k", options), {{expected.size()}}, out);
      EXPECT_EQ(cl.read<float>(out), expected) << options;
    }
  }
}

TEST_P(Apis, AMultisampleTextureOfOneSample) {
  const CheckedSession& cl = enter(GetParam());
  const GLuint texture = newTexture(GL_TEXTURE_2D_MULTISAMPLE);
  glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 1, GL_RGBA8, 3, 2, GL_FALSE);
  // OpenGL may give more.
  GLint samples = 0;
  glGetTexLevelParameteriv(GL_TEXTURE_2D_MULTISAMPLE, 0, GL_TEXTURE_SAMPLES, &samples);
  newFramebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE, texture, 0);
  glClearColor(0, 1, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  const Buffer out = cl.buffer(2 * sizeof(float));
  cl.use(cl.shareTexture(CL_MEM_READ_ONLY, GL_TEXTURE_2D_MULTISAMPLE, 0, texture), cl.kernel(R"(
    #pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
    kernel void k(read_only image2d_msaa_t image, global float2* out) {
      *out = (float2)(read_imagef(image, (int2)(2, 1), 0).y, get_image_num_samples(image));
    })"),
         {{1}}, out);
  EXPECT_THAT(cl.read<float>(out), testing::ElementsAre(1, std::max(samples, 1)));
}

INSTANTIATE_TEST_SUITE_P(Both, Apis, testing::Values(Api::Core, Api::Embedded),
                         [](const auto& info) { return info.param == Api::Core ? "Core" : "Embedded"; });

}  // namespace
}  // namespace scoria::test
