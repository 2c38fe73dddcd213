// scoria-gl-bench [ROUNDS]: times a kernel that copies one 3840x2160 RGBA8 texture to another, with the
// textures shared and with their texels carried through the host, and checks what each route delivers.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <numeric>

#include "tests/gl/gl_session.hpp"

namespace scoria::test {
namespace {

constexpr size_t width = 3840;
constexpr size_t height = 2160;
using Texels = std::vector<uint32_t>;

constexpr char source[] = R"(
  kernel void k(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, read_imagef(from, at));
  })";

void write(GLuint texture, const Texels& texels) {
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
}

void read(GLuint texture, Texels& texels) {
  glBindTexture(GL_TEXTURE_2D, texture);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
}

GLuint newFrame() {
  const GLuint texture = newTexture(GL_TEXTURE_2D);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, width, height);
  return texture;
}

class Bench {
 public:
  explicit Bench(int rounds) : rounds_(rounds) {
    std::iota(picture_.begin(), picture_.end(), 0);
    for (uint32_t& texel : picture_) texel *= 0x9E3779B1U;
    write(from, picture_);
  }

  /// Prints and gives the median time, in milliseconds, from the start of a job until OpenGL has finished.
  double time(const char* name, const std::function<void()>& job) const {
    std::vector<double> times;
    for (int round = 0; round <= rounds_; ++round) {
      const auto start = std::chrono::steady_clock::now();
      job();
      glFinish();
      const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
      if (round != 0) times.push_back(taken.count());
    }
    std::ranges::sort(times);
    std::printf("%-36s %8.3f ms   (best %.3f)\n", name, times[times.size() / 2], times.front());
    return times[times.size() / 2];
  }

  /// The same, for a job that must deliver the picture.
  double measure(const char* name, const std::function<void()>& job) const {
    Texels result(width * height);
    write(to, result);
    const double median = time(name, job);
    read(to, result);
    if (result != picture_) throw std::runtime_error(std::string(name) + " gave the wrong texels");
    return median;
  }

  const GLuint from = newFrame();
  const GLuint to = newFrame();

 private:
  const int rounds_;
  Texels picture_ = Texels(width * height);
};

void run(int rounds) {
  const EglContext context(Api::Core);
  context.makeCurrent();
  const GlSession cl(context.properties());
  std::printf("%s, %zu x %zu RGBA8, median of %d\n", glGetString(GL_RENDERER), width, height, rounds);
  const Bench bench(rounds);
  const Kernel kernel = cl.kernel(source);

  const Buffer from =
      create(clCreateFromGLTexture, cl.context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, bench.from);
  const Buffer to = create(clCreateFromGLTexture, cl.context, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, bench.to);
  const auto share = [&] {
    cl.acquire({from, to});
    cl.launch(kernel, {{width, height}}, from, to);
    cl.release({from, to});
  };
  const double shared = bench.measure("acquire, kernel, release", share);
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, bench.to, 0);
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 1, 1);
  bench.measure("the same, after drawing a texel", [&] {
    glClear(GL_COLOR_BUFFER_BIT);
    share();
  });
  const auto upload = [&] {
    glBindTexture(GL_TEXTURE_2D, bench.to);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "rgba");
  };
  bench.measure("the same, after uploading a texel", [&] {
    upload();
    share();
  });
  bench.time("OpenGL alone: draw, then upload", [&] {
    glClear(GL_COLOR_BUFFER_BIT);
    upload();
  });

  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const Buffer in = create(clCreateImage2D, cl.context, CL_MEM_READ_ONLY, &format, width, height, 0, nullptr);
  const Buffer out =
      create(clCreateImage2D, cl.context, CL_MEM_WRITE_ONLY, &format, width, height, 0, nullptr);
  Texels host(width * height);
  const double carried = bench.measure("through the host", [&] {
    const size_t origin[3] = {};
    const size_t size[] = {width, height, 1};
    read(bench.from, host);
    check(clEnqueueWriteImage(cl.queue, in, CL_FALSE, origin, size, 0, 0, host.data(), 0, nullptr, nullptr),
          "write");
    cl.launch(kernel, {{width, height}}, in, out);
    check(clEnqueueReadImage(cl.queue, out, CL_TRUE, origin, size, 0, 0, host.data(), 0, nullptr, nullptr),
          "read");
    write(bench.to, host);
  });
  std::printf("Sharing is %.1f times as fast\n", carried / shared);
}

}  // namespace
}  // namespace scoria::test

int main(int argc, char** argv) try {
  const int rounds = argc > 1 ? std::atoi(argv[1]) : 50;
  if (argc > 2 || rounds < 1) throw std::runtime_error("the one argument is a positive number of rounds");
  scoria::test::run(rounds);
} catch (const std::exception& error) {
  std::fprintf(stderr, "scoria-gl-bench: %s\n", error.what());
  return 1;
}
