#include <gmock/gmock.h>
#include <spirv-tools/libspirv.hpp>

#include <filesystem>
#include <thread>

#include "tests/support/fixture.hpp"
#include "tests/support/process.hpp"

namespace scoria::test {
namespace {

using testing::HasSubstr;
using Bytes = std::vector<unsigned char>;

constexpr const char* storesValue = "kernel void k(global int* out) { *out = VALUE; }";

struct Programs : OpenClTest {
  Program fromSource(const char* source) const {
    return create(clCreateProgramWithSource, context, 1, &source, nullptr);
  }

  cl_int buildCode(cl_program program, const char* options = "") const {
    return clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
  }

  Program compiled(const char* source) const {
    Program program = fromSource(source);
    check(clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr),
          "clCompileProgram");
    return program;
  }

  Program link(std::vector<cl_program> inputs, const char* options, cl_int expected = CL_SUCCESS) const {
    cl_int code = CL_SUCCESS;
    Program program =
        clLinkProgram(context, 0, nullptr, options, inputs.size(), inputs.data(), nullptr, nullptr, &code);
    EXPECT_EQ(code, expected);
    return program;
  }

  static Bytes binaryOf(cl_program program) {
    Bytes binary(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES));
    unsigned char* start = binary.data();
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr), "clGetProgramInfo");
    return binary;
  }

  Program fromBinary(const Bytes& binary, cl_int expected = CL_SUCCESS) const {
    const size_t size = binary.size();
    const unsigned char* start = binary.data();
    cl_int status = 1;
    cl_int code = 1;
    Program program = clCreateProgramWithBinary(context, 1, &device, &size, &start, &status, &code);
    EXPECT_EQ(code, expected);
    EXPECT_EQ(status, expected);
    return program;
  }

  std::string logOf(cl_program program) const {
    return infoText(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  }
  cl_int stateOf(cl_program program, cl_program_build_info name) const {
    return info<cl_int>(clGetProgramBuildInfo, program, device, name);
  }

  /// What the kernel `k` stores through its argument.
  int resultOf(cl_program program) const {
    const Buffer out = buffer(sizeof(int));
    launch(Kernel(create(clCreateKernel, program, "k")), {{1}}, out);
    return read<int>(out)[0];
  }
};

TEST_F(Programs, JoinsSourcesByTheirLengths) {
  const char* pieces[] = {"kernel void k(global int* out) {XXX", "*out = 4;", "}"};
  const size_t lengths[] = {32, 0, 2};
  const Program program = create(clCreateProgramWithSource, context, 3, pieces, lengths);
  EXPECT_EQ(infoText(clGetProgramInfo, program, CL_PROGRAM_SOURCE),
            "kernel void k(global int* out) {*out = 4;}");
  ASSERT_EQ(buildCode(program), CL_SUCCESS);
  EXPECT_EQ(resultOf(program), 4);
}

TEST_F(Programs, FailsWithALogAndCanBeBuiltAgain) {
  const Program program = fromSource(storesValue);
  EXPECT_EQ(stateOf(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
  EXPECT_EQ(buildCode(program, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);
  EXPECT_THAT(logOf(program), HasSubstr("-no-such-option"));
  EXPECT_EQ(buildCode(program), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(logOf(program), HasSubstr("undeclared identifier 'VALUE'"));
  EXPECT_EQ(stateOf(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
  EXPECT_EQ(clCreateKernelsInProgram(program, 0, nullptr, nullptr), CL_INVALID_PROGRAM_EXECUTABLE);
  for (const int value : {1, 2, 1}) {
    const std::string options = "-DVALUE=" + std::to_string(value);
    ASSERT_EQ(buildCode(program, options.c_str()), CL_SUCCESS);
    EXPECT_EQ(infoText(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS), options);
    EXPECT_EQ(resultOf(program), value);
  }
  const Kernel attached = create(clCreateKernel, program, "k");
  EXPECT_EQ(buildCode(program, "-DVALUE=3"), CL_INVALID_OPERATION);
}

TEST_F(Programs, TheCallbackOfAFailedBuildMayReleaseTheProgram) {
  const char* source = "not OpenCL";
  int calls = 0;
  const auto release = [](cl_program program, void* count) {
    *static_cast<int*>(count) += clReleaseProgram(program) + 1;
  };
  EXPECT_EQ(clBuildProgram(create(clCreateProgramWithSource, context, 1, &source, nullptr), 0, nullptr, "",
                           release, &calls),
            CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(calls, 1);
}

TEST_F(Programs, AChangedOrShadowedHeaderIsNeverStale) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "first");
  const std::string options = "-I\"" + folder / "first" + "\" -I\"" + folder.path() + "\"";
  const auto resultWith = [&](const char* file, int value) {
    writeFile(folder / file, "#define VALUE " + std::to_string(value));
    return resultOf(build(std::string("#include <value.h>\n") + storesValue, options));
  };
  EXPECT_EQ(resultWith("value.h", 1), 1);
  EXPECT_EQ(resultWith("value.h", 2), 2);
  EXPECT_EQ(resultWith("first/value.h", 3), 3);
}

TEST_F(Programs, LinksObjectsAndLibrariesThroughBinaries) {
  const Program header = fromSource("int twice(int); int seven(void);");
  const char* name = "sub/functions.h";
  const Program caller =
      fromSource("#include \"sub/functions.h\"\nkernel void k(global int* out) { *out = twice(seven()); }");
  ASSERT_EQ(clCompileProgram(caller, 0, nullptr, "", 1, header.list(), &name, nullptr, nullptr), CL_SUCCESS);
  const Program library = fromBinary(binaryOf(
      link({compiled("int twice(int x) { return 2 * x; }"), compiled("int seven(void) { return 7; }")},
           "-create-library")));
  EXPECT_EQ(stateOf(library, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  const Program whole = link({fromBinary(binaryOf(caller)), library}, "");
  EXPECT_EQ(resultOf(whole), 14);

  EXPECT_THAT(logOf(link({caller}, "", CL_LINK_PROGRAM_FAILURE)), testing::ContainsRegex("twice|seven"));
  EXPECT_EQ(link({caller}, "-DX", CL_INVALID_LINKER_OPTIONS).get(), nullptr);
  EXPECT_EQ(link({caller, header}, "", CL_INVALID_OPERATION).get(), nullptr);
  EXPECT_EQ(buildCode(whole), CL_INVALID_OPERATION);
}

TEST_F(Programs, ABinaryRoundTripsAndADamagedOneIsRefused) {
  Bytes binary = binaryOf(build(storesValue, "-DVALUE=9"));
  const Program loaded = fromBinary(binary);
  ASSERT_EQ(buildCode(loaded), CL_SUCCESS);
  EXPECT_EQ(resultOf(loaded), 9);
  EXPECT_EQ(binaryOf(loaded), binary);
  EXPECT_EQ(resultOf(fromBinary(binary)), 9);
  ++binary[binary.size() / 2];
  EXPECT_EQ(fromBinary(binary, CL_INVALID_BINARY).get(), nullptr);
}

TEST_F(Programs, ABinaryOfVersionOneStillRuns) {
  const std::string stored = readFile(SCORIA_SOURCE_DIR "/tests/data/binary-v1.bin");
  const Program program = fromBinary(Bytes(stored.begin(), stored.end()));
  ASSERT_EQ(buildCode(program), CL_SUCCESS) << logOf(program);
  EXPECT_EQ(resultOf(program), 42);
  EXPECT_EQ(infoText(clGetKernelArgInfo, Kernel(create(clCreateKernel, program, "k")), 0, CL_KERNEL_ARG_NAME),
            "out");
}

TEST_F(Programs, SpecialisesSpirvAndKeepsTheValueInItsBinary) {
  std::vector<uint32_t> words;
  ASSERT_TRUE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_0)
                  .Assemble(R"(
    OpCapability Addresses OpCapability Kernel OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %k "k" OpDecorate %value SpecId 5
    %void = OpTypeVoid %int = OpTypeInt 32 0 %pointer = OpTypePointer CrossWorkgroup %int
    %type = OpTypeFunction %void %pointer %value = OpSpecConstant %int 3
    %k = OpFunction %void None %type %out = OpFunctionParameter %pointer
    %entry = OpLabel OpStore %out %value OpReturn OpFunctionEnd)",
                            &words));
  const Program program = create(clCreateProgramWithIL, context, words.data(), words.size() * 4);
  ASSERT_EQ(buildCode(program), CL_SUCCESS) << logOf(program);
  EXPECT_EQ(resultOf(program), 3);
  const int value = 11;
  EXPECT_EQ(clSetProgramSpecializationConstant(program, 6, 4, &value), CL_INVALID_SPEC_ID);
  EXPECT_EQ(clSetProgramSpecializationConstant(program, 5, 2, &value), CL_INVALID_VALUE);
  EXPECT_EQ(clSetProgramSpecializationConstant(fromSource(""), 5, 4, &value), CL_INVALID_PROGRAM);
  ASSERT_EQ(clSetProgramSpecializationConstant(program, 5, 4, &value), CL_SUCCESS);
  ASSERT_EQ(buildCode(program), CL_SUCCESS);
  const Program loaded = fromBinary(binaryOf(program));
  ASSERT_EQ(buildCode(loaded), CL_SUCCESS);
  EXPECT_EQ(resultOf(loaded), 11);
  cl_int code = CL_SUCCESS;
  clCreateProgramWithIL(context, "this is not SPIR-V at all..", 28, &code);
  EXPECT_EQ(code, CL_INVALID_VALUE);
}

TEST_F(Programs, EachBuildHasItsOwnVariables) {
  const char* source =
      "global int count = 10; global int* global where = &count;"
      "kernel void k(global int* out) { *out = ++*where; }";
  const Program first = build(source, "-cl-std=CL3.0");
  const Program second = build(source, "-cl-std=CL3.0");
  EXPECT_EQ(resultOf(first), 11);
  EXPECT_EQ(resultOf(first), 12);
  EXPECT_EQ(resultOf(second), 11);
  ASSERT_EQ(buildCode(first, "-cl-std=CL3.0"), CL_SUCCESS);
  EXPECT_EQ(resultOf(first), 11);
}

TEST_F(Programs, ThreadsBuildAndShareProgramsAtOnce) {
  const Program shared = build(storesValue, "-DVALUE=-1");
  std::vector<std::jthread> threads;
  for (int index = 0; index < 6; ++index) {
    threads.emplace_back([&, index] {
      EXPECT_EQ(resultOf(shared), -1);
      EXPECT_EQ(resultOf(build(storesValue, "-DVALUE=" + std::to_string(100 + index / 2))), 100 + index / 2);
    });
  }
}

TEST_F(Programs, ThreadsThatBuildAndReleaseProgramsOnOneQueueEachReadTheirOwnValue) {
  std::vector<std::jthread> threads;
  for (int index = 0; index < 16; ++index) {
    threads.emplace_back([this, index] {
      for (int value = 100 * index; value < 100 * index + 4; ++value)
        EXPECT_EQ(resultOf(build(storesValue, "-DVALUE=" + std::to_string(value))), value);
    });
  }
}

}  // namespace
}  // namespace scoria::test
