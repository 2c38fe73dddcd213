#include "tests/fuzz/kernels/reference.hpp"

#include <dlfcn.h>

#include <barrier>
#include <memory>
#include <stdexcept>
#include <thread>

#include "tests/fuzz/kernels/generator.hpp"
#include "tests/support/process.hpp"

namespace scoria::fuzz {
namespace {

thread_local size_t globalId = 0;
thread_local std::barrier<>* group = nullptr;

// The kernel becomes a plain function, and local memory static storage, since groups run one after another.
constexpr const char* prelude = R"(
#define kernel
#define local global
#define SHARED static global
size_t hostGlobalId(void);
void hostBarrier(void);
#define get_global_id(axis) hostGlobalId()
#define get_local_size(axis) ((size_t)GROUP_SIZE)
#define get_global_size(axis) ((size_t)GROUP_SIZE * GROUP_COUNT)
#define get_local_id(axis) (hostGlobalId() % GROUP_SIZE)
#define get_group_id(axis) (hostGlobalId() / GROUP_SIZE)
#define barrier(flags) hostBarrier()
#define atomic_add __sync_fetch_and_add
#define min __builtin_elementwise_min
#define max __builtin_elementwise_max
#define rotate __builtin_rotateleft32
#define mul_hi(a, b) ((uint)((ulong)(a) * (b) >> 32))
#define popcount(x) ((ulong)__builtin_popcountl(x))
#define clz(x) ((uint)__builtin_clzg(x, 32))
)";

std::string conversions() {
  std::string text;
  for (const std::string element : {"uchar", "ushort", "uint", "ulong"}) {
    for (const char* lanes : {"2", "3", "4", "8", "16"}) {
      const std::string type = element + lanes;
      text += "#define convert_" + type + "(x) __builtin_convertvector(x, " + type + ")\n";
    }
  }
  return text;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] size_t hostGlobalId() { return globalId; }
extern "C" [[gnu::visibility("default")]] void hostBarrier() { group->arrive_and_wait(); }

std::optional<std::vector<uint32_t>> runOnHost(const std::string& source, const std::vector<uint32_t>& input,
                                               uint32_t seed) {
  const test::ScratchFolder folder;
  const test::Outcome compiled =
      test::execute({"clang-22", "-x", "cl", "-cl-std=CL2.0", "-O0", "-w", "-fPIC", "-shared",
                     "-DGROUP_SIZE=" + std::to_string(groupSize),
                     "-DGROUP_COUNT=" + std::to_string(groupCount), "-o", folder / "kernel.so", "-"},
                    prelude + conversions() + source);
  if (compiled.status != 0) return std::nullopt;
  const std::unique_ptr<void, int (*)(void*)> library(dlopen((folder / "kernel.so").c_str(), RTLD_NOW),
                                                      dlclose);
  if (library == nullptr) throw std::runtime_error(dlerror());
  const auto kernel =
      reinterpret_cast<void (*)(uint32_t*, const uint32_t*, uint32_t*, uint32_t)>(dlsym(library.get(), "k"));

  std::vector<uint32_t> output(outputWords);
  std::vector<uint32_t> scratch(scratchWords);
  for (size_t first = 0; first < size_t{groupSize} * groupCount; first += groupSize) {
    std::barrier<> barrier(groupSize);
    std::vector<std::jthread> workItems;
    for (size_t id = first; id < first + groupSize; ++id) {
      workItems.emplace_back([&, id] {
        globalId = id;
        group = &barrier;
        kernel(output.data(), input.data(), scratch.data(), seed);
      });
    }
  }
  return output;
}

}  // namespace scoria::fuzz
