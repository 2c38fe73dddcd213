// Vulkan forbids a specialisation constant to size an array in a block, and spirv-val does not check that.

#include "translator/array_lengths.hpp"

#include <gtest/gtest.h>

#include <map>
#include <spirv-tools/libspirv.hpp>
#include <sstream>

#include "tests/passes/ir_parser.hpp"
#include "translator/pipeline.hpp"

namespace scoria::test {
namespace {

using namespace translator;

/// Stores bytes into one local argument, and loads vectors from it and from another.
std::vector<uint32_t> mixedTypes(const Options& options) {
  Translation translation;
  translation.target = Target::desktop().set(Feature::ExplicitLocalLayout);
  translation.options = options;
  translation.kernel.arguments = {{ArgumentKind::LocalBuffer},
                                  {ArgumentKind::LocalBuffer},
                                  {ArgumentKind::GlobalBuffer},
                                  {ArgumentKind::Value, 4}};
  parseIr(R"(kernel @k(%0: ptr.local, %1: ptr.local, %2: ptr.global, %3: i32) {
^0:
  %4: ptr.local = PtrAdd %0, %3 [1]
  Store %4, i8 1 [1]
  %5: f32x4 = Load %0 [16]
  %6: f32x4 = Load %1 [16]
  %7: f32x4 = FAdd %5, %6
  Store %2, %7 [16]
  Return
}
)",
          translation.module);
  return runPipeline(translation).spirv;
}

/// Of each array in a block: its length, or 0 if that is no plain constant.
std::vector<uint32_t> viewLengths(const std::vector<uint32_t>& shader) {
  const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  std::string text;
  EXPECT_TRUE(tools.Validate(shader));
  EXPECT_TRUE(tools.Disassemble(shader, &text));
  std::map<std::string, uint32_t> constants, arrays;
  std::vector<uint32_t> lengths;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::string result, equals, op, first, second;
    std::istringstream(line) >> result >> equals >> op >> first >> second;
    if (op == "OpConstant") constants[result] = std::stoul(second);
    if (op == "OpTypeArray") arrays[result] = constants[second];
    if (op == "OpTypeStruct" && arrays.contains(first)) lengths.push_back(arrays[first]);
  }
  return lengths;
}

TEST(ArrayLengths, ViewsHoldThePaddedArguments) {
  const std::vector<uint32_t> shader = mixedTypes({.foldsArrayLengths = true});
  const auto folded = [&](uint32_t first, uint32_t second) {
    return viewLengths(foldArrayLengths(shader, std::array{64U, 1U, 1U, first, second}));
  };
  EXPECT_EQ(folded(128, 256), (std::vector{384U, 24U}));
  EXPECT_EQ(folded(1000, 16), (std::vector{1024U + 32, 66U}));  // Each is padded to 32 bytes.
}

TEST(ArrayLengths, AHostThatOnlySpecialisesGetsNoViewsOfArguments) {
  EXPECT_EQ(viewLengths(mixedTypes({})), std::vector<uint32_t>{});
}

}  // namespace
}  // namespace scoria::test
