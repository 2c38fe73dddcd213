// SPIR-V that no compiler at hand produces.

#include <sstream>

#include "tests/support/fixture.hpp"
#include "tests/support/spirv_cases.hpp"

namespace scoria::test {
namespace {

using Spirv = OpenClTest;

TEST_F(Spirv, CasesGiveTheirResults) {
  for (const SpirvCase& entry : spirvCases("results.spvasm")) {
    std::vector<cl_uint> expected;
    std::istringstream numbers(entry.expected);
    for (std::string number; numbers >> number;) {
      expected.push_back(static_cast<cl_uint>(std::stoll(number, nullptr, 0)));
    }
    try {
      const std::vector<uint32_t> words = spirvWith(entry.fragment);
      const Program program = buildIl({reinterpret_cast<const char*>(words.data()), words.size() * 4});
      const Kernel k = create(clCreateKernel, program, "k");
      const Buffer out = buffer(std::vector<cl_uint>(expected.size()));
      launch(k, {{1}}, out, 3);
      EXPECT_EQ(read<cl_uint>(out), expected) << entry.name;
    } catch (const std::runtime_error& error) {
      ADD_FAILURE() << entry.name << ": " << error.what();
    }
  }
}

}  // namespace
}  // namespace scoria::test
