// scoria run --check.

#include "tests/cli/tool.hpp"

namespace scoria::test {
namespace {

using Cli = ToolTest;
using testing::EndsWith;

constexpr const char* runner = SCORIA_BINARY_DIR "/tests/kernel-runner";

TEST_F(Cli, ACheckSumsUpAndFailsOnlyWithAFault) {
  const auto storingAt = [&](const std::string& index) {
    return file("case.cl",
                "/*!\n[config]\n[test]\nname: t\nkernel_name: k\narg_in: 0 int " + index +
                    "\narg_out: 1 buffer int[1] 5\n!*/\nkernel void k(int i, global int* out) {\n"
                    "int own[2][2] = {{0}};\nif (i == 1) own[i][i] = 1; else own[2][0] = 1;\n*out = 5; }");
  };
  // The cache then holds the program as it is without checks.
  EXPECT_EQ(scoria({"run", "--", runner, storingAt("1")}).err, "");
  const Outcome clean = scoria({"run", "--check", runner, storingAt("1")});
  EXPECT_EQ(clean.status, 0);
  EXPECT_EQ(clean.err, "scoria: checked 1 kernel: no access was out of bounds\n");

  const std::string faulty = storingAt("2");
  EXPECT_EQ(scoria({"run", "--", runner, faulty}).err, "");
  const Outcome hidden =
      scoria({"run", "--check", "--", "sh", "-c", R"("$0" "$1" 2>/dev/null)", runner, faulty});
  EXPECT_EQ(hidden.status, 3);
  EXPECT_EQ(hidden.err,
            "scoria: checked 1 kernel: 1 fault\n  <source>:11: out-of-bounds write in kernel 'k'\n");

  const Outcome idle = scoria({"run", "--check", "--", "sh", "-c", "exit 7"});
  EXPECT_EQ(idle.status, 7);
  EXPECT_THAT(idle.err, EndsWith("nothing was checked\n"));
}

}  // namespace
}  // namespace scoria::test
