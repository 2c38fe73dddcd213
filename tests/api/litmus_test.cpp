// Litmus tests of the memory model. Each runs many instances of a tiny concurrent program at once, with its
// threads in different work-groups, and counts the outcomes that OpenCL forbids. No work-item waits for
// another.

#include "tests/support/fixture.hpp"

#include <array>

namespace scoria::test {
namespace {

constexpr size_t groupSize = 64;

/// Consecutive groups play the threads of the same instances. Strides that change from round to round scatter
/// the locations over cache lines, and the other traffic keeps the memory system busy.
constexpr std::string_view harness = R"(
    #define LOAD(at, order) atomic_load_explicit(at, memory_order_##order, memory_scope_device)
    #define STORE(at, order) atomic_store_explicit(at, 1, memory_order_##order, memory_scope_device)
    #define FENCE(order) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_##order, memory_scope_device)
    typedef global atomic_uint* Location;
    uint play(uint thread, Location x, Location y, global uint* data);

    kernel void k(Location memory, global uint* data, global uint* seen, uint count, uint round) {
      uint thread = (get_group_id(0) + round) % THREADS;
      uint instance = get_group_id(0) / THREADS * get_local_size(0) + get_local_id(0);
      uint zero = 0;  // Each addition waits for the one before, and the accesses for them all.
      for (uint i = (get_group_id(0) * 2654435761u + round) >> 7 & 7; i != 0; --i)
        zero = atomic_fetch_add_explicit(memory + 2 * count + instance * 97 % count + zero, 1, memory_order_relaxed) >> 31;
      instance += zero;
      uint near = instance * (round % 2 * 32 + 1) % count, far = instance * (round * 66 + 1) % count;
      uint bits = play(thread, memory + near, memory + count + far, data + near);
      seen[instance * THREADS + thread] = bits << 2 * thread;
    }
)";

struct Litmus {
  const char* name;
  unsigned threads;
  /// Gives up to two bits of what its thread saw. All locations start as 0.
  const char* play;
  /// The bits of all threads, with those of the first lowest.
  unsigned forbidden;
};

constexpr Litmus tests[] = {
    {"MessagePassing", 2,
     "if (thread == 0) { *data = 1; STORE(y, release); return 0; } return LOAD(y, acquire) ? 1 | *data << 1 "
     ": 0;",
     0b01'00},
    {"MessagePassingByFences", 2,
     "if (thread == 0) { *data = 1; FENCE(release); STORE(y, relaxed); return 0; }"
     "if (!LOAD(y, relaxed)) return 0; FENCE(acquire); return 1 | *data << 1;",
     0b01'00},
    {"MessagePassingThroughAThird", 3,
     "if (thread == 0) { *data = 1; STORE(x, release); return 0; }"
     "if (thread == 1) { if (LOAD(x, acquire)) STORE(y, release); return 0; }"
     "return LOAD(y, acquire) ? 1 | *data << 1 : 0;",
     0b01'00'00},
    {"StoreBuffering", 2, "STORE(thread ? x : y, seq_cst); return LOAD(thread ? y : x, seq_cst);", 0b00'00},
    {"StoreBufferingByFences", 2,
     "STORE(thread ? x : y, relaxed); FENCE(seq_cst); return LOAD(thread ? y : x, relaxed);", 0b00'00},
    {"StoreBufferingByAFenceAndOrders", 2,
     "if (thread == 0) { STORE(x, seq_cst); return LOAD(y, seq_cst); }"
     "STORE(y, relaxed); FENCE(seq_cst); return LOAD(x, relaxed);",
     0b00'00},
    {"LoadBuffering", 2, "uint r = LOAD(thread ? x : y, acquire); STORE(thread ? y : x, release); return r;",
     0b01'01},
    {"IndependentReadsOfIndependentWrites", 4,
     "if (thread < 2) { STORE(thread ? x : y, seq_cst); return 0; }"
     "uint first = LOAD(thread == 2 ? x : y, seq_cst); return first | LOAD(thread == 2 ? y : x, seq_cst) << "
     "1;",
     0b01'01'00'00},
};

class MemoryModel : public OpenClTest, public testing::WithParamInterface<Litmus> {};

TEST_P(MemoryModel, NeverGivesTheForbiddenOutcome) {
  const Litmus& test = GetParam();
  const bool isCpu = info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU;
  const cl_uint count = isCpu ? 1 << 12 : 1 << 15;
  const cl_uint rounds = isCpu ? 8 : 256;
  const Kernel k =
      kernel(std::string(harness) + "uint play(uint thread, Location x, Location y, global uint* data) {" +
                 test.play + "}",
             "k", "-cl-std=CL3.0 -DTHREADS=" + std::to_string(test.threads));
  const std::vector<cl_uint> zeros(size_t{3} * count);
  const size_t items = size_t{count} * test.threads;
  const Buffer seen = buffer(items * sizeof(cl_uint));
  std::array<size_t, 256> outcomes{};
  for (cl_uint round = 0; round < rounds; ++round) {
    launch(k, {{items}, {groupSize}}, buffer(zeros), buffer(zeros), seen, count, round);
    const std::vector<cl_uint> bits = read<cl_uint>(seen);
    for (size_t first = 0; first < items; first += test.threads) {
      unsigned outcome = 0;
      for (unsigned thread = 0; thread < test.threads; ++thread) outcome |= bits[first + thread];
      ++outcomes.at(outcome);
    }
  }
  std::string tally;
  size_t kinds = 0;
  for (size_t outcome = 0; outcome < outcomes.size(); ++outcome) {
    if (outcomes[outcome] == 0) continue;
    tally += " " + std::to_string(outcome) + ":" + std::to_string(outcomes[outcome]);
    ++kinds;
  }
  RecordProperty("outcomes", tally);
  EXPECT_EQ(outcomes[test.forbidden], 0U) << tally;
  EXPECT_GT(kinds, 1U) << "the threads always ran in one order:" << tally;
}

INSTANTIATE_TEST_SUITE_P(Litmus, MemoryModel, testing::ValuesIn(tests),
                         [](const auto& instance) { return instance.param.name; });

}  // namespace
}  // namespace scoria::test
