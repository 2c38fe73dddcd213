// Accesses out of bounds, under SCORIA_CHECK.

#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "tests/support/fixture.hpp"
#include "tests/support/process.hpp"
#include "tests/support/spirv_cases.hpp"

namespace scoria::test {
namespace {

using testing::HasSubstr;

[[maybe_unused]] const int isChecking = setenv("SCORIA_CHECK", "1", 1);

size_t occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

struct Bounds : OpenClTest {
  template <class... Arguments>
  std::string reportsOf(cl_kernel kernel, const Range& range, const Arguments&... arguments) {
    testing::internal::CaptureStderr();
    launch(kernel, range, arguments...);
    finish();
    return testing::internal::GetCapturedStderr();
  }

  Kernel fromFragment(const std::string& fragment) {
    const std::vector<uint32_t> words = spirvWith(fragment);
    return create(clCreateKernel, buildIl({reinterpret_cast<const char*>(words.data()), 4 * words.size()}),
                  "k");
  }
};

TEST_F(Bounds, ASharedPointerMayReachAllOfItsAllocation) {
  auto* const near = static_cast<int*>(clSVMAlloc(context, 0, 16, 0));
  void* const far = clSVMAlloc(context, 0, 4, 0);
  const Kernel store =
      kernel("kernel void k(ulong far, int i, global int* p) { *(global int*)far = p[i] = 1; }");
  ASSERT_EQ(clSetKernelArgSVMPointer(store, 2, near + 2), CL_SUCCESS);
  for (const int index : {-2, 1}) EXPECT_EQ(reportsOf(store, {{1}}, far, index), "");
  EXPECT_NE(reportsOf(store, {{1}}, far, 2), "");
  clSVMFree(context, near);
  clSVMFree(context, far);

  const Kernel late = kernel("kernel void late(global int* p) { *p = 1; }", "late");
  ASSERT_EQ(clSetKernelArgSVMPointer(late, 0, near), CL_SUCCESS);
  EXPECT_THAT(reportsOf(late, {{1}}), HasSubstr("points into no buffer"));
}

TEST_F(Bounds, EachStrayAccessIsReportedAndLeftOut) {
  constexpr int pattern = 0x5a5a5a5a;
  const size_t margin = info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 32;
  const Buffer whole = buffer(std::vector(3 * margin, pattern));
  const cl_buffer_region middle{4 * margin, 64};
  const Buffer part = create(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &middle);
  const Buffer constants = buffer(std::vector(16, pattern));
  const Buffer zero = buffer(std::vector{0});

  const std::string source = readFile(SCORIA_SOURCE_DIR "/tests/data/stray-accesses.cl");
  const Program program = build(source, "-cl-std=CL3.0 -w");
  std::string reports;
  std::istringstream names(infoText(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES));
  for (std::string name; std::getline(names, name, ';');) {
    const Kernel kernel = create(clCreateKernel, program, name.c_str());
    reports += reportsOf(kernel, {{1}}, part, constants, Local{64}, Buffer(), 16, zero);
    EXPECT_EQ(read<int>(zero)[0], 0) << name;
  }
  std::vector<int> outside = read<int>(whole);
  std::fill_n(&outside[margin], 16, pattern);
  EXPECT_THAT(outside, testing::Each(pattern));

  size_t expected = 0;
  size_t number = 0;
  std::istringstream lines(source);
  for (std::string line; ++number, std::getline(lines, line);) {
    const size_t comment = line.find("  // ");
    if (comment == std::string::npos) continue;
    ++expected;
    const size_t colon = line.find(": ", comment);
    const std::string kind = line.substr(comment + 5, colon - comment - 5);
    const size_t start = reports.find("<source>:" + std::to_string(number) + ": out-of-bounds " + kind);
    ASSERT_NE(start, std::string::npos) << line << "\n" << reports;
    std::string report = reports.substr(start, reports.find("scoria: ", start) - start);
    const std::string quoted = line.substr(line.find_first_not_of(' '));
    ASSERT_THAT(report, HasSubstr(quoted));
    EXPECT_THAT(report.erase(report.find(quoted), quoted.size()), HasSubstr(line.substr(colon + 2)));
  }
  EXPECT_EQ(occurrences(reports, "scoria: "), expected) << reports;
}

TEST_F(Bounds, AReportNamesTheWorkItemAndComesOnce) {
  const Kernel k = kernel(
      "kernel void k(global int* p) {\n#line 70 \"grid.cl\"\n"
      "p[get_global_id(0) == 1003 && get_global_id(1) == 9 && get_global_id(2) == 1] = 1; }");
  const Buffer word = buffer(4);
  const Range range{{8, 8, 2}, {4, 2, 1}, {1000, 5, 0}};
  EXPECT_EQ(reportsOf(k, range, word),
            "scoria: grid.cl:70: out-of-bounds write in kernel 'k'\n"
            "  4 bytes at offset 4 of argument 0 'p', which has 4 bytes\n"
            "  by work-item (1003, 9, 1)\n");
  EXPECT_EQ(reportsOf(k, range, word), "");
}

TEST_F(Bounds, BothSidesOfACopyAreReported) {
  const Kernel k =
      kernel("typedef struct { int v[5]; } S; kernel void k(global S* a, global S* b) { *a = *b; }");
  EXPECT_THAT(reportsOf(k, {{1}}, buffer(4), buffer(4)),
              testing::AllOf(HasSubstr("of argument 0 'a'"), HasSubstr("of argument 1 'b'")));
}

TEST_F(Bounds, APointerKeepsItsObjectWhenItIsReturned) {
  // So many calls that some stay calls.
  std::string source = "global int* f0(global int* p, uint n) { if (n == 1) {";
  for (int i = 0; i < 60; ++i) source += "n = n * n + " + std::to_string(i) + ";";
  source += "} return p + n; }";
  for (int i = 0; i < 9; ++i) {
    const std::string callee = "f" + std::to_string(i);
    source += "global int* f" + std::to_string(i + 1) + "(global int* p, uint n) { return " + callee + "(" +
              callee + "(p, n), n); }";
  }
  const Kernel k = kernel(source + "kernel void r(global int* p, uint n, int i) { f9(p, n)[i] = 5; }", "r");
  const Buffer words = buffer(std::vector{0, 0});
  EXPECT_EQ(reportsOf(k, {{1}}, words, 0, 1), "");
  EXPECT_EQ(read<int>(words)[1], 5);
  EXPECT_THAT(reportsOf(k, {{1}}, words, 0, 2), HasSubstr("4 bytes at offset 8 of argument 0 'p'"));
}

TEST_F(Bounds, CountingStops) {
  EXPECT_THAT(
      reportsOf(kernel("kernel void often(global int* p) { p[2] = 1; }", "often"), {{1 << 14}}, buffer(8)),
      HasSubstr("one of at least 10000 such accesses"));
}

TEST_F(Bounds, SpirvIsReportedWithWhatItSaysOfItsSource) {
  EXPECT_THAT(reportsOf(fromFragment("OpStore %out3 %n"), {{1}}, buffer(12), 3),
              testing::StartsWith(
                  "scoria: out-of-bounds write in kernel 'k'\n  4 bytes at offset 12 of argument 0, "));
  const Kernel lined = fromFragment("%file = OpString \"a\x1b.cl\"\nOpLine %file 7 1\nOpStore %out3 %n");
  EXPECT_THAT(reportsOf(lined, {{1}}, buffer(12), 3),
              testing::StartsWith("scoria: a .cl:7: out-of-bounds write"));
}

// The last, since it uses up the process's reports.
TEST_F(Bounds, TheReportsComeToAnEnd) {
  std::string choice;
  std::string source;
  for (int i = 0; i < 100; ++i) {
    source += "constant int t" + std::to_string(i) + "[] = {1};";
    choice += "if (i == " + std::to_string(i) + ") t = t" + std::to_string(i) + ";";
  }
  const Kernel k = kernel(source + "kernel void k(global int* p, int i) { constant int* t = t0;" + choice +
                          "*p = t[1]; }");
  std::string reports;
  for (int i = 0; i < 100; ++i) reports += reportsOf(k, {{1}}, buffer(4), i);
  EXPECT_THAT(reports, testing::EndsWith("further faults are not reported\n"));
}

}  // namespace
}  // namespace scoria::test
