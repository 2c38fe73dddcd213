// Contexts, ordering, and what bad input gets.

#include <EGL/egl.h>

#include <thread>

#include "tests/gl/fixture.hpp"

namespace scoria::test {
namespace {

using Properties = std::vector<cl_context_properties>;

struct Rules : testing::Test {
  const CheckedSession& cl = enter(Api::Desktop);

  cl_int contextError(const Properties& properties) const {
    cl_int code = CL_SUCCESS;
    const Context context = clCreateContext(properties.data(), 1, &cl.device, nullptr, nullptr, &code);
    return code;
  }
  cl_int textureError(GLuint name, GLint level = 0, GLenum target = GL_TEXTURE_2D,
                      cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    cl_int code = CL_SUCCESS;
    const Buffer image = clCreateFromGLTexture(cl.context, flags, target, level, name, &code);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    return code;
  }
  cl_int errorOf(decltype(clCreateFromGLBuffer) function, GLuint name) const {
    cl_int code = CL_SUCCESS;
    const Buffer memory = function(cl.context, CL_MEM_READ_WRITE, name, &code);
    return code;
  }
  cl_int enqueueError(decltype(clEnqueueAcquireGLObjects) function,
                      const std::vector<cl_mem>& objects) const {
    return function(cl.queue, objects.size(), objects.data(), 0, nullptr, nullptr);
  }
};

TEST_F(Rules, TheExtensionsAreListed) {
  for (const char* name :
       {"cl_khr_gl_sharing", "cl_khr_gl_depth_images", "cl_khr_gl_event", "cl_khr_gl_msaa_sharing"})
    EXPECT_TRUE(cl.hasExtension(name)) << name;
}

TEST_F(Rules, TheContextNamesItsDevice) {
  const auto query = reinterpret_cast<decltype(&clGetGLContextInfoKHR)>(
      clGetExtensionFunctionAddressForPlatform(cl.platform, "clGetGLContextInfoKHR"));
  const Properties platformOnly{CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(cl.platform), 0};
  Properties properties = eglContext(Api::Desktop).properties();
  properties.insert(properties.begin(), platformOnly.begin(), platformOnly.end() - 1);
  EXPECT_EQ(info<cl_device_id>(query, properties.data(), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR), cl.device);
  cl_device_id devices[16] = {};
  EXPECT_EQ(query(properties.data(), CL_DEVICES_FOR_GL_CONTEXT_KHR, sizeof devices, devices, nullptr),
            CL_SUCCESS);
  EXPECT_EQ(devices[0], cl.device);
  EXPECT_EQ(query(properties.data(), 0, sizeof devices, devices, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(query(platformOnly.data(), CL_DEVICES_FOR_GL_CONTEXT_KHR, sizeof devices, devices, nullptr),
            CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
}

TEST_F(Rules, BadContextProperties) {
  const Properties good = eglContext(Api::Desktop).properties();
  const cl_context_properties context = good[1], display = good[3];
  const Properties destroyed = EglContext(Api::Desktop).properties();
  EXPECT_EQ(contextError(destroyed), CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
  EXPECT_EQ(contextError({CL_GL_CONTEXT_KHR, context, 0}), CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
  EXPECT_EQ(contextError({CL_EGL_DISPLAY_KHR, display, 0}), CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
  EXPECT_EQ(contextError({CL_GL_CONTEXT_KHR, context, CL_EGL_DISPLAY_KHR, context, 0}),
            CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
  EXPECT_EQ(contextError({CL_GL_CONTEXT_KHR, context, CL_WGL_HDC_KHR, display, 0}), CL_INVALID_OPERATION);
  EXPECT_EQ(
      contextError({CL_GL_CONTEXT_KHR, context, CL_EGL_DISPLAY_KHR, display, CL_GLX_DISPLAY_KHR, display, 0}),
      CL_INVALID_OPERATION);
  EXPECT_EQ(contextError(good), CL_SUCCESS);
}

TEST_F(Rules, AContextWithoutOpenGlSharesNothing) {
  const Session plain;
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(
      clCreateFromGLTexture(plain.context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, newRow(pattern(4)), &code),
      nullptr);
  EXPECT_EQ(code, CL_INVALID_CONTEXT);
  const Buffer shared = cl.shareBuffer(CL_MEM_READ_WRITE, newBuffer(pattern(4)));
  EXPECT_EQ(clEnqueueAcquireGLObjects(plain.queue, 1, shared.list(), 0, nullptr, nullptr),
            CL_INVALID_CONTEXT);
}

TEST_F(Rules, ObjectsOfAForeignContextAreUnknown) {
  const EglContext empty(Api::Desktop);
  const GlSession other(empty.properties());
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(
      clCreateFromGLTexture(other.context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, newRow(pattern(4)), &code),
      nullptr);
  EXPECT_EQ(code, CL_INVALID_GL_OBJECT);
}

TEST_F(Rules, BadTexturesAreRefusedAndLeftAlone) {
  EXPECT_EQ(textureError(0), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(textureError(123456), CL_INVALID_GL_OBJECT);
  EXPECT_FALSE(glIsTexture(123456));
  EXPECT_EQ(textureError(newTexture(GL_TEXTURE_2D)), CL_INVALID_GL_OBJECT);
  for (const GLenum unmappable : {GL_RGB8, GL_RGB5_A1, GL_R11F_G11F_B10F}) {
    const GLuint name = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, unmappable, 4, 4);
    EXPECT_EQ(textureError(name), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  }
  const GLuint cube = newTexture(GL_TEXTURE_CUBE_MAP);
  glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_EQ(textureError(cube, 0, GL_TEXTURE_CUBE_MAP_POSITIVE_X), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(textureError(cube, 0, GL_TEXTURE_CUBE_MAP), CL_INVALID_VALUE);

  const GLuint texture = newRow(pattern(8));
  EXPECT_EQ(textureError(texture, 0, GL_TEXTURE_3D), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(textureError(texture, 0, GL_RENDERBUFFER), CL_INVALID_VALUE);
  EXPECT_EQ(textureError(texture, 0, GL_TEXTURE_2D, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR),
            CL_INVALID_VALUE);
  EXPECT_EQ(textureError(texture, 1), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(textureError(texture, 4), CL_INVALID_MIP_LEVEL);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  EXPECT_EQ(textureError(texture), CL_INVALID_GL_OBJECT);
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
  EXPECT_EQ(textureError(texture, 0), CL_INVALID_MIP_LEVEL);
  EXPECT_EQ(textureError(texture, 1), CL_SUCCESS);
  EXPECT_EQ(textureContent(8), pattern(8));
}

TEST_F(Rules, BadBuffersAndRenderbuffers) {
  EXPECT_EQ(errorOf(clCreateFromGLBuffer, 123456), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(errorOf(clCreateFromGLBuffer, newBuffer({})), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(errorOf(clCreateFromGLRenderbuffer, 123456), CL_INVALID_GL_OBJECT);
  GLuint renderbuffer = 0;
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  EXPECT_EQ(errorOf(clCreateFromGLRenderbuffer, renderbuffer), CL_INVALID_GL_OBJECT);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, 4, 4);
  EXPECT_EQ(errorOf(clCreateFromGLRenderbuffer, renderbuffer), CL_INVALID_OPERATION);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB10_A2, 4, 4);
  EXPECT_EQ(errorOf(clCreateFromGLRenderbuffer, renderbuffer), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
}

TEST_F(Rules, OnlySharedObjectsAreAcquiredAndQueried) {
  const Buffer plain = cl.buffer(16);
  EXPECT_EQ(enqueueError(clEnqueueAcquireGLObjects, {plain}), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(enqueueError(clEnqueueReleaseGLObjects, {nullptr}), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clEnqueueAcquireGLObjects(cl.queue, 1, nullptr, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueAcquireGLObjects(cl.queue, 0, nullptr, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(clGetGLObjectInfo(plain, nullptr, nullptr), CL_INVALID_GL_OBJECT);
  size_t size = 0;
  EXPECT_EQ(clGetGLTextureInfo(cl.shareBuffer(CL_MEM_READ_ONLY, newBuffer({1})), CL_GL_TEXTURE_TARGET, 0,
                               nullptr, &size),
            CL_INVALID_GL_OBJECT);
}

TEST_F(Rules, UseWithoutAnAcquireIsRefused) {
  const Buffer image = cl.shareTexture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, newRow(pattern(8)));
  const Kernel kernel =
      cl.kernel("kernel void k(write_only image2d_t image) { write_imagef(image, (int2)0, 1); }");
  setArguments(kernel, image);
  const Buffer buffer = cl.shareBuffer(CL_MEM_READ_WRITE, newBuffer(pattern(8)));
  uint32_t word = 0;
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(clEnqueueTask(cl.queue, kernel, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    EXPECT_EQ(clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, 4, &word, 0, nullptr, nullptr),
              CL_INVALID_OPERATION);
    EXPECT_EQ(enqueueError(clEnqueueReleaseGLObjects, {image}), CL_INVALID_OPERATION);
    cl.acquire({image, buffer, image});
    cl.release({image, buffer, image});
  }
  EXPECT_EQ(textureContent(8), pattern(8));
  EXPECT_EQ(bufferContent(8), pattern(8));
}

TEST_F(Rules, ADeletedOrRedefinedTextureIsNoticed) {
  const Buffer buffer = cl.shareBuffer(CL_MEM_READ_WRITE, newBuffer(pattern(8)));
  const GLuint texture = newRow(pattern(8));
  const Buffer image = cl.shareTexture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pattern(4).data());
  EXPECT_EQ(enqueueError(clEnqueueAcquireGLObjects, {image}), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(textureContent(4), pattern(4));
  glDeleteTextures(1, &texture);
  EXPECT_EQ(enqueueError(clEnqueueAcquireGLObjects, {buffer, image}), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
  cl.increment(buffer);
  EXPECT_EQ(bufferContent(8), plusOne(pattern(8)));
}

TEST_F(Rules, ATextureThatInheritsTheNameIsLeftAlone) {
  const GLuint texture = newRow(pattern(8));
  const Buffer image = cl.shareTexture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, texture);
  cl.acquire({image});
  cl.launch(cl.kernel("kernel void k(write_only image2d_t image) { write_imagef(image, (int2)0, 1); }"),
            {{1}}, image);
  glDeleteTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pattern(8, 1).data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glFinish();
  EXPECT_EQ(enqueueError(clEnqueueReleaseGLObjects, {image}), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(enqueueError(clEnqueueAcquireGLObjects, {image}), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(textureContent(8), pattern(8, 1));
}

TEST_F(Rules, TheApplicationsStateNeitherChangesNorMatters) {
  const EglContext context(Api::Desktop);
  context.makeCurrent();
  const GLuint texture = newTexture(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pattern(8).data());
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, newBuffer({1}));
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 1, 1);
  glEnable(0);
  const auto state = [] {
    std::vector<GLint> values;
    for (const GLenum name :
         {GL_TEXTURE_BINDING_2D, GL_ACTIVE_TEXTURE, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_UNPACK_SKIP_PIXELS,
          GL_SCISSOR_TEST, GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_CURRENT_PROGRAM})
      glGetIntegerv(name, &values.emplace_back());
    for (const GLenum name : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_IMMUTABLE_FORMAT})
      glGetTexParameteriv(GL_TEXTURE_2D, name, &values.emplace_back());
    return values;
  };
  const std::vector<GLint> before = state();
  const CheckedSession session(context.properties());
  session.use(session.shareTexture(CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, texture),
              session.kernel("kernel void k(write_only image2d_t image) { write_imagef(image, "
                             "(int2)(get_global_id(0), 0), 1); }"),
              {{8}});
  EXPECT_EQ(state(), before);
  EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
  EXPECT_EQ(textureContent(8), Words(8, UINT32_MAX));
}

TEST_F(Rules, TheTwoApisTakeTurnsWithNoExplicitWait) {
  constexpr size_t count = 1 << 16;
  constexpr uint32_t rounds = 40;
  Words expected = pattern(count);
  const GLuint other = newBuffer(expected);
  const Buffer buffer = cl.shareBuffer(CL_MEM_READ_WRITE, newBuffer(Words(count)));
  const Kernel kernel = cl.kernel("kernel void k(global uint* words) { ++words[get_global_id(0)]; }");
  glBindBuffer(GL_COPY_READ_BUFFER, other);
  for (uint32_t round = 0; round < rounds; ++round) {
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, 4 * count);
    cl.use(buffer, kernel, {{count}});
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_READ_BUFFER, 0, 0, 4 * count);
  }
  for (uint32_t& word : expected) word += rounds;
  EXPECT_EQ(bufferContent(count), expected);
}

TEST_F(Rules, OtherThreadsMayAcquireWithOrWithoutAContext) {
  const Buffer buffer = cl.shareBuffer(CL_MEM_READ_WRITE, newBuffer(pattern(999)));
  const EglContext sibling(Api::Desktop, &eglContext(Api::Desktop));
  std::thread([&] {
    cl.increment(buffer);
    cl.finish();
    sibling.makeCurrent();
    cl.increment(buffer);
    sibling.leave();
  }).join();
  EXPECT_EQ(bufferContent(999), plusOne(plusOne(pattern(999))));
}

TEST_F(Rules, AnAcquireMayWaitForAUserEvent) {
  const Buffer buffer = cl.shareBuffer(CL_MEM_READ_WRITE, newBuffer(pattern(8)));
  const Event gate = create(clCreateUserEvent, cl.context);
  ASSERT_EQ(clEnqueueAcquireGLObjects(cl.queue, 1, buffer.list(), 1, gate.list(), nullptr), CL_SUCCESS);
  cl.increment(buffer);
  EXPECT_EQ(bufferContent(8), pattern(8));
  ASSERT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
  cl.finish();
  EXPECT_EQ(bufferContent(8), plusOne(pattern(8)));
}

TEST_F(Rules, AFenceBecomesAnEvent) {
  const auto fromFence = reinterpret_cast<decltype(&clCreateEventFromGLsyncKHR)>(
      clGetExtensionFunctionAddressForPlatform(cl.platform, "clCreateEventFromGLsyncKHR"));
  const Buffer buffer = cl.shareBuffer(CL_MEM_READ_WRITE, newBuffer(Words(8)));
  glBufferSubData(GL_ARRAY_BUFFER, 0, 32, pattern(8).data());
  GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  const Event event = create(fromFence, cl.context, fence);
  glDeleteSync(fence);
  EXPECT_EQ(info<cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
            CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
  EXPECT_EQ(info<cl_command_queue>(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE), nullptr);
  EXPECT_EQ(clSetUserEventStatus(event, CL_COMPLETE), CL_INVALID_EVENT);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(cl.queue, 1, event.list(), nullptr), CL_INVALID_EVENT);

  Event acquired;
  ASSERT_EQ(clEnqueueAcquireGLObjects(cl.queue, 1, buffer.list(), 1, event.list(), acquired.out()),
            CL_SUCCESS);
  EXPECT_EQ(info<cl_command_type>(clGetEventInfo, acquired, CL_EVENT_COMMAND_TYPE),
            CL_COMMAND_ACQUIRE_GL_OBJECTS);
  cl.increment(buffer);
  EXPECT_EQ(bufferContent(8), plusOne(pattern(8)));
  EXPECT_EQ(clWaitForEvents(1, event.list()), CL_SUCCESS);

  cl_int code = CL_SUCCESS;
  EXPECT_EQ(fromFence(cl.context, nullptr, &code), nullptr);
  EXPECT_EQ(code, CL_INVALID_GL_OBJECT);
}

TEST_F(Rules, ObjectsMayOutliveTheDisplayAndBeReleasedAtExit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto end = [&] {
    static const CheckedSession session(eglContext(Api::Desktop).properties());
    static const Buffer last = session.shareBuffer(CL_MEM_READ_WRITE, newBuffer(pattern(8)));
    Buffer image = session.shareTexture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, newRow(pattern(8)));
    session.increment(last);
    session.finish();
    const EGLDisplay display = eglGetCurrentDisplay();
    eglReleaseThread();
    eglTerminate(display);
    image = nullptr;
    std::exit(0);
  };
  EXPECT_EXIT(end(), testing::ExitedWithCode(0), "");
}

TEST_F(Rules, ObjectsServeEveryDeviceOfAContext) {
  cl_device_id devices[16];
  cl_uint count = 0;
  check(clGetDeviceIDs(cl.platform, CL_DEVICE_TYPE_ALL, std::size(devices), devices, &count),
        "clGetDeviceIDs");
  CheckedSession all(eglContext(Api::Desktop).properties());
  all.context =
      create(clCreateContext, eglContext(Api::Desktop).properties().data(), count, devices, nullptr, nullptr);
  Words words = pattern(99);
  const Buffer buffer = all.shareBuffer(CL_MEM_READ_WRITE, newBuffer(words));
  for (cl_uint i = 0; i < 2 * count; ++i) {
    all.device = devices[i % count];
    all.queue = all.makeQueue(0);
    all.increment(buffer);
    words = plusOne(words);
    EXPECT_EQ(bufferContent(99), words);
  }
}

}  // namespace
}  // namespace scoria::test
