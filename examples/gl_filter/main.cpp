// scoria-gl-filter [OUT.png]: draws a scene with OpenGL and filters the texture with an OpenCL kernel. It
// shows the result in a window if there is a display, and saves it otherwise. It runs on any platform that
// has cl_khr_gl_sharing.

#define CL_TARGET_OPENCL_VERSION 120
#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <GL/gl.h>
#include <png.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "examples/gl_filter/output.hpp"

namespace {

constexpr int width = 960;
constexpr int height = 540;

constexpr char coverSource[] = R"(#version 330 core
  void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); })";
constexpr char sceneSource[] = {
#embed "scene.frag"
    , '\0'};
constexpr char kernelSource[] = {
#embed "edges.cl"
    , '\0'};

void check(cl_int status, const char* what) {
  if (status != CL_SUCCESS)
    throw std::runtime_error(std::string(what) + " gave error " + std::to_string(status));
}

/// A texture, and a framebuffer of it.
struct Frame {
  Frame() {
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    // With the default filter, a texture without mipmaps is incomplete and cannot be shared.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  }

  GLuint texture = 0;
  GLuint framebuffer = 0;
};

/// The OpenGL half.
class Scene {
 public:
  Scene() {
    addStage(GL_VERTEX_SHADER, coverSource);
    addStage(GL_FRAGMENT_SHADER, sceneSource);
    glLinkProgram(program_);
    glUseProgram(program_);
    glUniform2f(glGetUniformLocation(program_, "size"), width, height);
    GLuint vertices = 0;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glViewport(0, 0, width, height);
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL refused the scene's shaders");
  }

  void draw(const Frame& frame, float seconds) const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame.framebuffer);
    glUniform1f(glGetUniformLocation(program_, "seconds"), seconds);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }

 private:
  void addStage(GLenum type, const char* source) const {
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program_, shader);
  }

  const GLuint program_ = glCreateProgram();
};

/// The OpenCL half.
class Filter {
 public:
  Filter(const Output& output, const Frame& from, const Frame& to) {
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                reinterpret_cast<cl_context_properties>(platform),
                                                CL_EGL_DISPLAY_KHR,
                                                reinterpret_cast<cl_context_properties>(output.display()),
                                                CL_GL_CONTEXT_KHR,
                                                reinterpret_cast<cl_context_properties>(output.context()),
                                                0};
    const auto findDevice = reinterpret_cast<decltype(&clGetGLContextInfoKHR)>(
        clGetExtensionFunctionAddressForPlatform(platform, "clGetGLContextInfoKHR"));
    if (!findDevice) throw std::runtime_error("the platform lacks cl_khr_gl_sharing");
    cl_device_id device = nullptr;
    check(
        findDevice(properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id), &device, nullptr),
        "clGetGLContextInfoKHR");

    cl_int status = CL_SUCCESS;
    context_ = clCreateContext(properties, 1, &device, nullptr, nullptr, &status);
    check(status, "clCreateContext");
    queue_ = clCreateCommandQueue(context_, device, 0, &status);
    check(status, "clCreateCommandQueue");
    const char* source = kernelSource;
    cl_program program = clCreateProgramWithSource(context_, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program, 0, nullptr, "-cl-std=CL3.0", nullptr, nullptr), "clBuildProgram");
    kernel_ = clCreateKernel(program, "edges", &status);
    check(status, "clCreateKernel");
    clReleaseProgram(program);
    share(0, CL_MEM_READ_ONLY, from);
    share(1, CL_MEM_WRITE_ONLY, to);
  }
  ~Filter() {
    clFinish(queue_);
    for (cl_mem image : images_) clReleaseMemObject(image);
    clReleaseKernel(kernel_);
    clReleaseCommandQueue(queue_);
    clReleaseContext(context_);
  }

  /// Acquire and release put the kernel in order with OpenGL's commands: nothing needs to be waited for.
  void apply(cl_int divide) const {
    const size_t range[] = {width, height};
    check(clSetKernelArg(kernel_, 2, sizeof divide, &divide), "clSetKernelArg");
    check(clEnqueueAcquireGLObjects(queue_, 2, images_, 0, nullptr, nullptr), "clEnqueueAcquireGLObjects");
    check(clEnqueueNDRangeKernel(queue_, kernel_, 2, nullptr, range, nullptr, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
    check(clEnqueueReleaseGLObjects(queue_, 2, images_, 0, nullptr, nullptr), "clEnqueueReleaseGLObjects");
  }

 private:
  void share(cl_uint argument, cl_mem_flags flags, const Frame& frame) {
    cl_int status = CL_SUCCESS;
    images_[argument] = clCreateFromGLTexture(context_, flags, GL_TEXTURE_2D, 0, frame.texture, &status);
    check(status, "clCreateFromGLTexture");
    check(clSetKernelArg(kernel_, argument, sizeof(cl_mem), &images_[argument]), "clSetKernelArg");
  }

  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_kernel kernel_ = nullptr;
  cl_mem images_[2] = {};
};

/// Saves the framebuffer that is bound for reading, whose rows run upwards.
void save(const char* path) {
  std::vector<uint32_t> pixels(size_t{width} * height);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  png_image picture{
      .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
  if (!png_image_write_to_file(&picture, path, 0, pixels.data(), -4 * width, nullptr))
    throw std::runtime_error(std::string(path) + " cannot be written: " + picture.message);
  std::printf("There is no display, so the picture is in %s\n", path);
}

}  // namespace

int main(int argc, char** argv) try {
  Output output(width, height);
  const Scene scene;
  const Frame drawn;
  const Frame filtered;
  const Filter filter(output, drawn, filtered);
  const auto render = [&](float seconds) {
    scene.draw(drawn, seconds);
    filter.apply(static_cast<cl_int>(width * (0.5F + 0.3F * std::sin(seconds / 2))));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, filtered.framebuffer);
  };
  if (!output.hasWindow()) {
    render(0);
    save(argc > 1 ? argv[1] : "gl-filter.png");
    return 0;
  }
  const auto start = std::chrono::steady_clock::now();
  do {
    render(std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  } while (output.present());
} catch (const std::exception& error) {
  std::fprintf(stderr, "scoria-gl-filter: %s\n", error.what());
  return 1;
}
