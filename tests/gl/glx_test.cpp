// Sharing with a GLX context, on the display that DISPLAY names.

#include "tests/gl/fixture.hpp"

// Last, since Xlib's macros take common names.
#include <GL/glx.h>

namespace scoria::test {
namespace {

struct Glx : testing::Test {
  void SetUp() override {
    ASSERT_NE(display, nullptr);
    const int attributes[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, 0};
    const int size[] = {GLX_PBUFFER_WIDTH, 4, GLX_PBUFFER_HEIGHT, 4, 0};
    int count = 0;
    GLXFBConfig* configs = glXChooseFBConfig(display, DefaultScreen(display), attributes, &count);
    ASSERT_GT(count, 0);
    context = glXCreateNewContext(display, *configs, GLX_RGBA_TYPE, nullptr, True);
    const GLXPbuffer surface = glXCreatePbuffer(display, *configs, size);
    XFree(configs);
    ASSERT_TRUE(glXMakeContextCurrent(display, surface, surface, context));
  }
  void TearDown() override {
    if (display) close();
  }

  void close() {
    glXMakeContextCurrent(display, 0, 0, nullptr);
    glXDestroyContext(display, context);
    XCloseDisplay(std::exchange(display, nullptr));
  }
  std::vector<cl_context_properties> properties(const void* named) const {
    return {CL_GL_CONTEXT_KHR, reinterpret_cast<cl_context_properties>(named), CL_GLX_DISPLAY_KHR,
            reinterpret_cast<cl_context_properties>(display), 0};
  }

  Display* display = XOpenDisplay(nullptr);
  GLXContext context = nullptr;
};

TEST_F(Glx, SharesTexturesAndBuffers) {
  const CheckedSession cl(properties(context));
  const Buffer from = cl.shareTexture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, newRow(pattern(50)));
  const Buffer to = cl.shareTexture(CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, newRow(Words(50)));
  cl.acquire({from, to});
  cl.launch(cl.kernel(R"(kernel void k(read_only image2d_t from, write_only image2d_t to) {
                           int2 at = (int2)(get_global_id(0), 0);
                           write_imagef(to, at, read_imagef(from, at));
                         })"),
            {{50}}, from, to);
  cl.release({from, to});
  EXPECT_EQ(textureContent(50), pattern(50));

  cl.increment(cl.shareBuffer(CL_MEM_READ_WRITE, newBuffer(pattern(50))));
  EXPECT_EQ(bufferContent(50), plusOne(pattern(50)));
  EXPECT_EQ(glXGetCurrentContext(), context);
}

TEST_F(Glx, ABadContextIsAnErrorCodeAndNotAnXError) {
  const Session plain;
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(clCreateContext(properties(&code).data(), 1, &plain.device, nullptr, nullptr, &code), nullptr);
  EXPECT_EQ(code, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
}

TEST_F(Glx, TheDisplayMayCloseFirst) {
  const CheckedSession cl(properties(context));
  const Buffer buffer = cl.shareBuffer(CL_MEM_READ_WRITE, newBuffer(pattern(50)));
  cl.increment(buffer);
  close();
  EXPECT_EQ(clEnqueueAcquireGLObjects(cl.queue, 1, buffer.list(), 0, nullptr, nullptr), CL_INVALID_GL_OBJECT);
}

}  // namespace
}  // namespace scoria::test
