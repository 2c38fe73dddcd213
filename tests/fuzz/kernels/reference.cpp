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
#define atomic_xor __sync_fetch_and_xor
#define add_sat __builtin_elementwise_add_sat
#define sub_sat __builtin_elementwise_sub_sat
#define hadd(a, b) ((int)((long)(a) + (b) >> 1))
#define convert_uchar_sat(x) ((uchar)min(max(x, 0L), 255L))
#define vload8 hostLoad8
#define vstore8 hostStore8
#define vstore3 hostStore3
static uchar8 vload8(size_t at, const uchar* p) { uchar8 v; for (int i = 0; i < 8; i++) v[i] = p[8 * at + i]; return v; }
static void vstore8(uchar8 v, size_t at, uchar* p) { for (int i = 0; i < 8; i++) p[8 * at + i] = v[i]; }
static void vstore3(uint3 v, size_t at, uint* p) { for (int i = 0; i < 3; i++) p[3 * at + i] = v[i]; }
#define min __builtin_elementwise_min
#define max __builtin_elementwise_max
#define rotate __builtin_rotateleft32
#define mul_hi(a, b) ((__typeof__(a))((unsigned __int128)(a) * (b) >> 8 * sizeof(a)))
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

std::optional<HostProgram> HostProgram::compile(const std::string& source) {
  const test::ScratchFolder folder;
  const test::Outcome compiled =
      test::execute({"clang-22", "-x", "cl", "-cl-std=CL2.0", "-O0", "-w", "-fPIC", "-shared", "-nostdlib",
                     "-DGROUP_SIZE=" + std::to_string(groupSize),
                     "-DGROUP_COUNT=" + std::to_string(groupCount), "-o", folder / "kernel.so", "-"},
                    prelude + conversions() + source);
  if (compiled.status != 0) return std::nullopt;
  void* library = dlopen((folder / "kernel.so").c_str(), RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return HostProgram({library, dlclose});
}

std::vector<uint32_t> HostProgram::run(uint32_t seed) const {
  const auto kernel = reinterpret_cast<void (*)(uint32_t*, const uint32_t*, uint32_t*, uint32_t)>(
      dlsym(library_.get(), kernelName(seed).c_str()));
  if (kernel == nullptr) throw std::runtime_error("the source has no kernel " + kernelName(seed));
  const std::vector<uint32_t> input = generateInput(seed);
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
