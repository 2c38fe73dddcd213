// The driver reads its environment once, so each case here runs one of the Child tests in a new process.

#include <dlfcn.h>
#include <gmock/gmock.h>

#include <cfenv>
#include <cfloat>
#include <filesystem>

#include "tests/support/fixture.hpp"
#include "tests/support/images.hpp"
#include "tests/support/process.hpp"

namespace scoria::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* storesValue = "kernel void k(global int* out) { *out = VALUE; }";

TEST(Child, Launches) {
  const Session session;
  const Buffer out = session.buffer(sizeof(int));
  session.launch(session.kernel(storesValue, "k", "-DVALUE=5"), {{1}}, out);
  EXPECT_THAT(session.read<int>(out), ElementsAre(5));
}

TEST(Libraries, OpenGlIsNotLoadedForAProgramThatSharesNothing) {
  const Session session;
  ASSERT_TRUE(session.hasExtension("cl_khr_gl_sharing"));
  for (const char* library : {"libEGL.so.1", "libGL.so.1", "libGLdispatch.so.0"})
    EXPECT_EQ(dlopen(library, RTLD_LAZY | RTLD_NOLOAD), nullptr) << library;
}

TEST(Child, FindsNoPlatform) {
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
  EXPECT_EQ(count, 0U);
}

TEST(Child, FindsAGpu) {
  EXPECT_EQ(info<cl_device_type>(clGetDeviceInfo, Session().device, CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
}

TEST(Child, ComputesAsReportedWhateverTheHostsRounding) {
  std::fesetround(FE_UPWARD);
  const Session session;
  std::fesetround(FE_TONEAREST);
  const Buffer values = session.buffer(std::vector{FLT_MIN, 0.5F, 1.0F});
  const char* source = "kernel void k(global float* v) { v[2] += v[0]; v[0] *= v[1]; }";
  session.launch(session.kernel(source, "k"), {{1}}, values);
  const auto config = info<cl_device_fp_config>(clGetDeviceInfo, session.device, CL_DEVICE_SINGLE_FP_CONFIG);
  EXPECT_THAT(session.read<float>(values),
              ElementsAre((config & CL_FP_DENORM) != 0 ? FLT_MIN / 2 : 0, 0.5, 1));
}

/// Constants that the Vulkan driver may fold, and a colour that the host rounds.
TEST(Child, BuildsAndFillsWhateverTheHostsArithmetic) {
  const Session session;
  const char* source = R"(kernel void k(global double* v) {
    v[0] = tgamma(3.3);
    v[1] = fmax(v[1], (double)sqrt(-1.0f)) + sinh(0.0f) + atan2(0.0f, 0.0f);
  })";
  const Buffer values = session.buffer(std::vector{0.0, 1.0});
  const cl_image_desc one{CL_MEM_OBJECT_IMAGE2D, 1, 1};
  const Buffer image = makeImage(session, {CL_R, CL_UNORM_INT8}, one);
  const float color[4] = {0.001F};
  uint8_t texel = 1;
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  session.launch(session.kernel(source, "k"), {{1}}, values);
  check(clEnqueueFillImage(session.queue, image, color, Triple{}.data(), regionOf(one).data(), 0, nullptr,
                           nullptr) |
            clEnqueueReadImage(session.queue, image, CL_TRUE, Triple{}.data(), regionOf(one).data(), 0, 0,
                               &texel, 0, nullptr, nullptr),
        "a fill");
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetenv(FE_DFL_ENV);
  EXPECT_THAT(session.read<double>(values), ElementsAre(testing::DoubleNear(2.6834373819557675, 1e-14), 1));
  EXPECT_EQ(texel, 0);
}

TEST(Child, BuildsForEachOfTwoDevices) {
  cl_device_id devices[2] = {};
  check(clGetDeviceIDs(Session().platform, CL_DEVICE_TYPE_ALL, 2, devices, nullptr), "clGetDeviceIDs");
  const Context context = create(clCreateContext, nullptr, 2, devices, nullptr, nullptr);
  const Buffer out = create(clCreateBuffer, context, 0, sizeof(int), nullptr);
  const char* source = storesValue;
  const Program program = create(clCreateProgramWithSource, context, 1, &source, nullptr);
  const auto buildOn = [&](int index, const char* options) {
    return clBuildProgram(program, 1, &devices[index], options, nullptr, nullptr);
  };
  // The value that the kernel stores, or the code with which its launch is refused.
  const auto resultOn = [&](int index) {
    const Queue queue = create(clCreateCommandQueue, context, devices[index], 0);
    const Kernel kernel = create(clCreateKernel, program, "k");
    setArguments(kernel, out);
    cl_int result = clEnqueueTask(queue, kernel, 0, nullptr, nullptr);
    if (result == CL_SUCCESS)
      clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, nullptr, nullptr);
    return result;
  };
  EXPECT_EQ(buildOn(0, ""), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(buildOn(1, "-DVALUE=2"), CL_SUCCESS);
  EXPECT_EQ(info<cl_int>(clGetProgramBuildInfo, program, devices[0], CL_PROGRAM_BUILD_STATUS),
            CL_BUILD_ERROR);
  EXPECT_EQ(resultOn(0), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(buildOn(0, "-DVALUE=1"), CL_SUCCESS);
  EXPECT_EQ(resultOn(0), 1);
  EXPECT_EQ(resultOn(1), 2);
  EXPECT_EQ(buildOn(0, "-DVALUE=1 -Dk=other"), CL_SUCCESS);
  cl_int code = CL_SUCCESS;
  clCreateKernel(program, "k", &code);
  EXPECT_EQ(code, CL_INVALID_KERNEL_DEFINITION);
}

struct Environment : testing::Test {
  /// Expects the child's test to pass, and gives its log.
  std::string run(const std::string& name, std::vector<std::string> variables = {}) const {
    variables.insert(variables.begin(), {"env", "SCORIA_LOG=debug", "SCORIA_CACHE_DIR=" + folder / "cache"});
    variables.insert(variables.end(), {fs::canonical("/proc/self/exe"), "--gtest_filter=Child." + name});
    const Outcome outcome = execute(variables);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("PASSED  ] 1 test"));
    return outcome.err;
  }

  ScratchFolder folder;
};

TEST_F(Environment, TheHostsArithmeticModesDoNotReachKernels) {
  run("ComputesAsReportedWhateverTheHostsRounding");
  run("BuildsAndFillsWhateverTheHostsArithmetic");
}

TEST_F(Environment, ASecondRunIsServedByTheCacheUnlessThatIsOffOrDamaged) {
  const auto doesTheWork = AllOf(HasSubstr("compiling"), HasSubstr("translating"));
  EXPECT_THAT(run("Launches"), doesTheWork);
  EXPECT_THAT(run("Launches"), Not(AnyOf(HasSubstr("compiling"), HasSubstr("translating"))));
  EXPECT_THAT(run("Launches", {"SCORIA_CACHE=0"}), doesTheWork);
  for (const auto& entry : fs::recursive_directory_iterator(folder / "cache")) {
    if (entry.is_regular_file()) fs::resize_file(entry, entry.file_size() - 1);
  }
  EXPECT_THAT(run("Launches"), doesTheWork);
}

TEST_F(Environment, RunsWhereNoCacheCanBeKeptAndDumpsWhatItMakes) {
  EXPECT_THAT(run("Launches", {"SCORIA_CACHE_DIR=/dev/null/cache", "SCORIA_DUMP=" + folder / "dump"}),
              HasSubstr("the disk cache is not in use"));
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder / "dump")) names.push_back(entry.path().filename());
  EXPECT_THAT(names, UnorderedElementsAre(testing::EndsWith(".cl"), testing::EndsWith(".cl.spv"),
                                          testing::MatchesRegex("k-.*\\.vk\\.spv")));
}

TEST_F(Environment, WithNoDeviceThereIsNoPlatform) {
  EXPECT_THAT(run("FindsNoPlatform", {"SCORIA_DEVICE=no such device"}), HasSubstr("does not select it"));
  EXPECT_EQ(run("FindsNoPlatform", {"VK_DRIVER_FILES=/dev/null", "SCORIA_LOG=off"}), "");
}

TEST_F(Environment, AnyDeviceCanPassForAGpu) { run("FindsAGpu", {"SCORIA_DEVICE_TYPE=gpu"}); }

TEST_F(Environment, EachDeviceHasItsOwnBuild) {
  // The Vulkan loader lists a device once for each manifest of its driver.
  for (const char* manifests : {"/usr/share/vulkan/icd.d", "/etc/vulkan/icd.d"}) {
    if (fs::exists(manifests))
      fs::copy(manifests, folder.path(), fs::copy_options::recursive | fs::copy_options::skip_existing);
  }
  run("BuildsForEachOfTwoDevices", {"VK_ADD_DRIVER_FILES=" + folder.path()});
}

TEST(Library, ExportsOnlyTheLoadersEntryPointsAndImportsNone) {
  const auto symbols = [](const char* which) {
    const char* library = SCORIA_BINARY_DIR "/lib/libscoria.so";
    return execute({"nm", "--dynamic", "--just-symbols", which, library}).out;
  };
  EXPECT_EQ(symbols("--defined-only"),
            "clGetExtensionFunctionAddress\nclGetPlatformInfo\nclIcdGetPlatformIDsKHR\n");
  EXPECT_THAT(symbols("--undefined-only"), Not(testing::ContainsRegex("\n(cl|vk)[A-Z]|scoria")));
}

}  // namespace
}  // namespace scoria::test

int main(int count, char** arguments) {
  GTEST_FLAG_SET(filter, "-Child.*");
  testing::InitGoogleTest(&count, arguments);
  return RUN_ALL_TESTS();
}
