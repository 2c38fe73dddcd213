// A large launch gets a shader whose invocations run several rows, or whose groups run several in turn.
// Random kernels must give the same results with it as with the plain one, which a launch with an offset
// gets.

#include <algorithm>
#include <cstring>
#include <random>

#include "tests/api/vulkan_calls.hpp"
#include "tests/support/fixture.hpp"

namespace scoria::test {
namespace {

/// Kernels whose control flow depends on the column, the row, both or neither.
class Generator {
 public:
  Generator(unsigned seed, bool isTiled)
      : random_(seed), isTiled_(isTiled), seesGroups_(isTiled || below(2) != 0) {}

  bool seesGroups() const { return seesGroups_; }

  std::string kernel() {
    std::string text = R"(
#define gx ((uint)get_global_id(0))
#define gy ((uint)(get_global_id(1) - get_global_offset(1)))
#define lx ((uint)get_local_id(0))
#define ly ((uint)get_local_id(1))
#define width ((uint)get_local_size(0))
#define mine out[gy * get_global_size(0) + gx]
kernel void k(global uint* out, const global uint* in, uint n) {
uint a = gx, b = gy * 77, c = n, d = 0;
)";
    if (isTiled_) {
      text +=
          "local uint tile[256];\nfor (uint i = get_local_linear_id(); i < 256; i += width * "
          "get_local_size(1)) "
          "tile[i] = in[i] + get_group_id(1);\nbarrier(CLK_LOCAL_MEM_FENCE);\n";
    }
    for (unsigned i = 1 + below(3); i > 0; --i) text += statement({.isUniform = true});
    // Rows are merged only where most of the work seems to be in such loops.
    if (isTiled_)
      text += "for (uint p = n; p > 9; p--) for (uint q = n; q > 9; q--) for (uint r = n; r > 10; r--) " +
              tileLoop();
    for (unsigned i = below(3); i > 0; --i) text += statement({.mayReturn = true});
    return text + "mine = a * 31 + b * 7 + c + d * 1001;\n}\n";
  }

 private:
  struct Context {
    bool isUniform = false;
    bool mayReturn = false;
    bool mayBreak = false;
    unsigned depth = 0;
  };

  unsigned below(size_t bound) { return random_() % bound; }
  std::string oneOf(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }
  std::string variable() { return oneOf({"a", "b", "c"}); }

  std::string uniform() {
    if (!seesGroups_) return oneOf({"n", "n / 3", "(uint)get_global_size(0)", "in[n]"});
    return oneOf({"n", "in[n]", "(uint)get_group_id(0)", "(uint)get_group_id(1)", "(uint)get_num_groups(0)",
                  "(uint)get_num_groups(1) / 3", "(uint)get_local_size(1) / 3",
                  "(uint)get_global_size(1) / 5"});
  }

  std::string value(bool isUniform = false) {
    if (isUniform || below(5) == 0) return uniform();
    if (seesGroups_ && below(2) == 0) return oneOf({"lx", "ly", "ly", "(uint)get_local_linear_id() / 3"});
    return oneOf({"a", "b", "c", "gx", "gy", "in[gy & 255]", "in[gx & 255]"});
  }

  std::string test(bool isUniform) {
    const std::string tested = value(isUniform);
    return tested + oneOf({" & 1", " & 2", " % 3 == 0", " % 7 < 5"});
  }

  std::string tileLoop() {
    const std::string bound = oneOf({"16", "8", "width", "n"}), sum = variable();
    return "_Pragma(\"unroll 1\") for (uint j = 0; j < " + bound + "; j++) " + sum +
           " += tile[(j * width + lx) & 255] * tile[(ly * 16 + j) & 255];\n";
  }

  std::string block(Context in) {
    ++in.depth;
    std::string text = "{\n";
    for (unsigned i = 1 + below(2); i > 0; --i) text += statement(in);
    return text + "}\n";
  }

  std::string assignment() {
    // The value of `d` depends on the row only through the way that a work-item has come.
    if (below(3) == 0) return "{ mine ^= " + value() + "; d = " + std::to_string(below(100)) + "; }\n";
    const std::string target = below(8) == 0 ? "mine" : variable(), first = value();
    return target + " = " + target + " * 5 + (" + first + " ^ " + value() + ");\n";
  }

  std::string jump(const Context& in) {
    const std::string condition = "if (" + test(in.isUniform) + ") ";
    if (in.mayReturn && below(2) == 0) return condition + "{ mine += a ^ b; return; }\n";
    return condition + (in.mayBreak ? oneOf({"break;\n", "continue;\n"}) : assignment());
  }

  std::string statement(const Context& in) {
    const unsigned kind = in.depth < (isTiled_ ? 3 : 2) ? below(9) : 3 + below(6);
    const bool isUniform = in.isUniform && below(2) == 0;
    Context inner = in;
    inner.isUniform = isUniform;
    // Work-items that have parted may not leave a loop that has barriers.
    inner.mayBreak = in.mayBreak && isUniform == in.isUniform;
    std::string text;
    if (kind == 0) {
      text = "if (" + test(isUniform) + ") ";
      text += block(inner);
      return below(2) == 0 ? text : text + "else " + block(inner);
    }
    if (kind == 1) {
      inner.mayBreak = true;
      text = "for (uint i = " + value(isUniform) + " % 4; i > 0; i--) ";
      return text + block(inner);
    }
    if (kind == 2) {
      text = "switch (" + value(isUniform) + " % 4) {\n";
      for (const char* label : {"case 0: ", "case 2: ", "default: "}) {
        text += label + block(inner);
        text += oneOf({"", "break;\n"});
      }
      return text + "}\n";
    }
    if (kind < 5) return jump(in);
    if (kind == 5 && isTiled_) return tileLoop();
    if (kind != 6 || !isTiled_ || !in.isUniform) return assignment();
    return "barrier(CLK_LOCAL_MEM_FENCE); tile[ly * width + lx] += " + value() +
           "; barrier(CLK_LOCAL_MEM_FENCE);\n";
  }

  std::minstd_rand random_;
  const bool isTiled_;
  const bool seesGroups_;
};

/// Notes the shape of the latest pipeline and dispatch.
struct LargeLaunches : OpenClTest {
  LargeLaunches() {
    real = vulkanCalls(device);
    vulkanCalls(device).vkCreateComputePipelines = [](auto handle, auto cache, auto count, auto info,
                                                      auto... rest) {
      if (const VkSpecializationInfo* constants = info->stage.pSpecializationInfo;
          constants && constants->dataSize >= sizeof groupSize)
        std::memcpy(groupSize, constants->pData, sizeof groupSize);
      return real.vkCreateComputePipelines(handle, cache, count, info, rest...);
    };
    vulkanCalls(device).vkCmdDispatch = [](VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
      groupsAcross = x;
      real.vkCmdDispatch(commands, x, y, z);
    };
  }
  ~LargeLaunches() override { vulkanCalls(device) = real; }

  /// With --gtest_shuffle, each repetition tries other kernels.
  static unsigned firstSeed() {
    return GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * 100U : 1;
  }

  void expectSameResults(const std::string& source, Range range) {
    std::vector<cl_uint> input(256);
    std::ranges::generate(input, std::minstd_rand());
    const Buffer in = buffer(input);
    const Kernel k = kernel(source, "k", "-cl-std=CL3.0 -w");
    std::vector<cl_uint> results[2];
    for (const size_t offset : {1, 0}) {
      const Buffer out = buffer(std::vector<cl_uint>(range.global[0] * range.global[1]));
      range.offset = {0, offset};
      launch(k, range, out, in, 11);
      results[offset] = read<cl_uint>(out);
    }
    EXPECT_TRUE(results[0] == results[1]) << source << "on " << range.global[0] << " by " << range.global[1];
  }

  static constexpr unsigned kernelsEach = 12;
  static inline VolkDeviceTable real;
  static inline uint32_t groupSize[2];
  static inline uint32_t groupsAcross;
};

TEST_F(LargeLaunches, MergedRowsGiveTheSameResults) {
  unsigned merged = 0;
  for (unsigned seed = firstSeed(); seed < firstSeed() + kernelsEach; ++seed) {
    const size_t width = seed % 2 == 0 ? 16 : 8, height = seed % 3 == 0 ? 12 : 16;
    const size_t units = info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
    expectSameResults(Generator(seed, true).kernel(),
                      {{16 * width, 48 * std::max<size_t>(units / 8, 12)}, {width, height}});
    merged += groupSize[1] < height ? 1 : 0;
  }
  RecordProperty("merged", static_cast<int>(merged));
  EXPECT_GT(merged, 0U);
}

TEST_F(LargeLaunches, GroupsInTurnGiveTheSameResults) {
  const bool isCpu = info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU;
  unsigned inTurn = 0;
  for (unsigned seed = firstSeed(); seed < firstSeed() + kernelsEach; ++seed) {
    Generator generator(seed, false);
    Range range{{8192 + (generator.seesGroups() ? 32 * (seed % 5) : seed % 997), isCpu ? 32U : 768U}};
    if (generator.seesGroups()) range.local = {16, 2};
    expectSameResults(generator.kernel(), range);
    inTurn += size_t{groupsAcross} * groupSize[0] < range.global[0] ? 1 : 0;
  }
  RecordProperty("inTurn", static_cast<int>(inTurn));
  EXPECT_GT(inTurn, 0U);
}

}  // namespace
}  // namespace scoria::test
