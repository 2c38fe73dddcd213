// What the passes tell a host about a kernel. A driver leaves out barriers on the strength of it.

#include <gtest/gtest.h>

#include "tests/passes/ir_parser.hpp"
#include "translator/pipeline.hpp"

namespace scoria::test {
namespace {

using namespace translator;

/// Of a kernel with two buffers, %0 and %1, and an integer, %2.
Reflection reflect(const std::string& body, const std::string& before = "", ShaderKey key = {}) {
  const VariableOffsets offsets{{"count", 0}};
  Translation translation;
  translation.target = Target::desktop();
  translation.key = key;
  translation.variableOffsets = &offsets;
  translation.kernel.arguments = {
      {ArgumentKind::GlobalBuffer}, {ArgumentKind::GlobalBuffer}, {ArgumentKind::Value, 4}};
  parseIr(before + "kernel @k(%0: ptr.global, %1: ptr.global, %2: i32) {\n^0:\n" + body + "Return\n}\n",
          translation.module);
  return runPipeline(translation).reflection;
}

/// The two buffers, the program's data, and what is not tracked.
std::string accesses(const Reflection& reflection) {
  std::string text;
  for (Access access : {reflection.argumentAccess.at(0), reflection.argumentAccess.at(1),
                        reflection.programDataAccess, reflection.untrackedAccess}) {
    text += access.reads ? (access.writes ? 'b' : 'r') : (access.writes ? 'w' : '-');
  }
  return text;
}

TEST(Reflection, FollowsPointersToTheirBuffers) {
  EXPECT_EQ(accesses(reflect("%3: i32 = Load %0 [4]\nStore %1, %3 [4]\n")), "rw--");
  EXPECT_EQ(accesses(reflect("%3: i32 = AtomicIAdd %1, %2 [1, 0]\n")), "-b--");
  EXPECT_EQ(accesses(reflect(
                "%3: bool = IEqual %2, i32 0\n%4: ptr.global = Select %3, %1, @count\nStore %4, %2 [4]\n",
                "variable @count: ptr.global size 4 align 4\n")),
            "-ww-");
}

TEST(Reflection, KeepsTrackThroughAGenericPointerThatMayBeLocal) {
  EXPECT_EQ(accesses(reflect(
                "%3: bool = IEqual %2, i32 0\n%4: ptr.generic = CastSpace %0\n"
                "%5: ptr.generic = CastSpace @tile\n%6: ptr.generic = Select %3, %4, %5\nStore %6, %2 [4]\n",
                "variable @tile: ptr.local size 4 align 4\n")),
            "w---");
}

TEST(Reflection, PointersFromMemoryOrIntegersAreUntracked) {
  EXPECT_EQ(accesses(reflect("%3: ptr.global = Load %0 [8]\nStore %3, %2 [4]\n")), "r--w");
  EXPECT_EQ(accesses(reflect("%3: i64 = UConvert %2\n%4: ptr.global = IntToPtr %3\n%5: i32 = Load %4 [4]\n"
                             "Store %1, %5 [4]\n")),
            "-w-r");
}

TEST(Reflection, SaysWhetherTheGroupingCanBeSeen) {
  const auto storing = [](int builtIn) {
    return reflect("%3: i64 = WorkItem [" + std::to_string(builtIn) + ", 0]\nStore %0, %3 [8]\n");
  };
  constexpr int localId = 27, globalId = 28, globalSize = 31, subgroupId = 40;
  EXPECT_FALSE(storing(globalId).usesGroups);
  EXPECT_FALSE(storing(globalSize).usesGroups);
  EXPECT_TRUE(storing(localId).usesGroups);
  EXPECT_FALSE(storing(localId).usesSubgroups);
  EXPECT_TRUE(storing(subgroupId).usesSubgroups);
  EXPECT_TRUE(reflect("ControlBarrier [2, 2, 272]\n").usesGroups);
}

TEST(Reflection, ListsOnlyTheParametersThatAreRead) {
  const Reflection plain = reflect("Store %1, %2 [4]\n");
  ASSERT_EQ(plain.parameters.size(), 2U);
  EXPECT_EQ(plain.parameters[0].index, 1U);
  EXPECT_EQ(plain.parameters[1].offset, 8U);
  EXPECT_EQ(plain.pushConstantSize, 12U);
  EXPECT_EQ(reflect("Store %1, %2 [4]\n", "", {.clipRange = true}).pushConstantSize, 12U + 3 * 8);
}

}  // namespace
}  // namespace scoria::test
