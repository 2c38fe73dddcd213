#include "tests/support/fixture.hpp"

#include <CL/cl_ext.h>
#include <CL/cl_icd.h>
#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <sstream>

namespace scoria::test {
namespace {

using testing::HasSubstr;
using Platform = OpenClTest;

TEST_F(Platform, NamesItselfAndFindsDevicesByType) {
  EXPECT_EQ(infoText(clGetPlatformInfo, platform, CL_PLATFORM_NAME), "Scoria");
  const auto first = [&](cl_device_type type, cl_device_id* found) {
    return clGetDeviceIDs(platform, type, 1, found, nullptr);
  };
  for (const cl_device_type type : {cl_device_type{CL_DEVICE_TYPE_DEFAULT}, ~cl_device_type{0},
                                    info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE)}) {
    cl_device_id found = nullptr;
    EXPECT_EQ(first(type, &found), CL_SUCCESS);
    EXPECT_EQ(found, device);
  }
  cl_device_id found = nullptr;
  EXPECT_EQ(first(CL_DEVICE_TYPE_ACCELERATOR, &found), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(first(0, &found), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(first(1 << 20, &found), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(first(CL_DEVICE_TYPE_ALL, nullptr), CL_INVALID_VALUE);
}

TEST_F(Platform, AnswersEveryDeviceQuery) {
  for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; ++name) {
    const bool reserved = name == 0x105E || name == 0x105F || (name >= 0x106A && name <= 0x106E);
    size_t size = 0;
    if (!reserved)
      EXPECT_EQ(clGetDeviceInfo(device, name, 0, nullptr, &size), CL_SUCCESS) << std::hex << name;
  }
  char small[2] = {'x', 'y'};
  EXPECT_EQ(clGetDeviceInfo(device, CL_DEVICE_VERSION, 1, small, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(small[0], 'x');
  EXPECT_EQ(clGetDeviceInfo(device, CL_PLATFORM_NAME, 2, small, nullptr), CL_INVALID_VALUE);
}

TEST_F(Platform, HasEveryEntryPointAndTheFunctionsOfItsExtensions) {
  const cl_icd_dispatch& table = **reinterpret_cast<const cl_icd_dispatch**>(platform);
  const auto entries = std::bit_cast<std::array<void*, sizeof table / sizeof(void*)>>(table);
  constexpr int direct3dEntries = 16;
  EXPECT_EQ(std::count(entries.begin(), entries.end(), nullptr), direct3dEntries);
  for (const char* name : {"clCreateProgramWithILKHR", "clCreateCommandQueueWithPropertiesKHR",
                           "clGetKernelSuggestedLocalWorkSizeKHR"}) {
    EXPECT_NE(clGetExtensionFunctionAddressForPlatform(platform, name), nullptr) << name;
  }
  EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(platform, "clNoSuchFunctionKHR"), nullptr);
}

TEST_F(Platform, EachExtensionOfTheLanguageHasItsMacro) {
  std::istringstream extensions(infoText(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS));
  const auto isOfTheHost = testing::Matches(testing::ContainsRegex(
      "icd|command_|uuid|versioning|gl_event|gl_sharing|il_program|from_buffer|semaphore|suggested|"
      "spirv_(linkonce|no_integer|queries)|device_address|cxx_for|external_"));
  std::string source = "kernel void k(global int* out) { *out = 0";
  for (std::string name; extensions >> name;) {
    if (!isOfTheHost(name)) source += " + " + name;
  }
  EXPECT_THAT(source, HasSubstr("cl_khr_byte_addressable_store"));
  EXPECT_NO_THROW(build(source + "; }", "-cl-std=CL3.0"));
}

TEST_F(Platform, RefusesAbsentFeatures) {
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(clCreatePipe(context, 0, 4, 4, nullptr, &code), nullptr);
  EXPECT_EQ(code, CL_INVALID_OPERATION);
  EXPECT_EQ(clGetPipeInfo(buffer(4), CL_PIPE_PACKET_SIZE, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetDefaultDeviceCommandQueue(context, device, queue), CL_INVALID_OPERATION);
  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  EXPECT_EQ(clCreateSubDevices(device, equally, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(Platform, OffersDoublesOnlyIfTheyKeepDenormals) {
  const bool offered = hasExtension("cl_khr_fp64");
  const char* const disabled = std::getenv("SCORIA_DISABLE");
  if (disabled && disabled == std::string_view("denormals64")) EXPECT_FALSE(offered);
  const auto arithmetic = info<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_DOUBLE_FP_CONFIG);
  EXPECT_EQ((arithmetic & CL_FP_DENORM) != 0, offered);
  constexpr char halve[] = "kernel void k(global double* x) { *x *= 0.5; }";
  if (!offered) {
    EXPECT_THROW(build(halve), BuildError);
    return;
  }
  const Buffer memory = buffer(std::vector{0x1p-1070});
  launch(kernel(halve), {{1}}, memory);
  EXPECT_EQ(read<double>(memory).front(), 0x1p-1071);
}

TEST_F(Platform, ChecksContextProperties) {
  const auto codeFor = [&](std::vector<cl_context_properties> properties) {
    cl_int code = CL_SUCCESS;
    const Context made = clCreateContext(properties.data(), 1, &device, nullptr, nullptr, &code);
    EXPECT_EQ(made.get() != nullptr, code == CL_SUCCESS);
    return code;
  };
  const auto own = reinterpret_cast<cl_context_properties>(platform);
  EXPECT_EQ(codeFor({CL_CONTEXT_PLATFORM, own, CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, 0}), CL_SUCCESS);
  EXPECT_EQ(codeFor({CL_CONTEXT_PLATFORM, own, CL_CONTEXT_PLATFORM, own, 0}), CL_INVALID_PROPERTY);
  EXPECT_EQ(codeFor({0x7777, 0, 0}), CL_INVALID_PROPERTY);
}

TEST_F(Platform, AContextIgnoresRepeatedDevicesAndOutlivesItsLastRelease) {
  const cl_device_id twice[] = {device, device};
  cl_context made = create(clCreateContext, nullptr, 2, twice, nullptr, nullptr);
  EXPECT_EQ(info<cl_uint>(clGetContextInfo, made, CL_CONTEXT_NUM_DEVICES), 1U);
  std::string order;
  clSetContextDestructorCallback(
      made, [](cl_context, void* text) { *static_cast<std::string*>(text) += "1"; }, &order);
  clSetContextDestructorCallback(
      made, [](cl_context, void* text) { *static_cast<std::string*>(text) += "2"; }, &order);
  const char* source = "";
  Program program = create(clCreateProgramWithSource, made, 1, &source, nullptr);
  EXPECT_EQ(clReleaseContext(made), CL_SUCCESS);
  EXPECT_EQ(clReleaseContext(made), CL_INVALID_CONTEXT);
  EXPECT_EQ(order, "");
  program = nullptr;
  EXPECT_EQ(order, "21");
}

TEST_F(Platform, TellsTheContextsCallbackWhyACallFailed) {
  std::string heard;
  const auto listen = [](const char* message, const void*, size_t, void* text) {
    *static_cast<std::string*>(text) = message;
  };
  const Context made = create(clCreateContext, nullptr, 1, &device, listen, &heard);
  cl_int code = CL_SUCCESS;
  clCreateProgramWithIL(made, "abc", 3, &code);
  EXPECT_THAT(heard, HasSubstr("clCreateProgramWithIL returns -30: not SPIR-V"));
  EXPECT_EQ(clRetainKernel(reinterpret_cast<cl_kernel>(made.get())), CL_INVALID_KERNEL);
}

}  // namespace
}  // namespace scoria::test
