// Checks the Vulkan commands that the driver records for random OpenCL commands against a model that knows
// only what each OpenCL command touches. The validation layer cannot see what kernels access, and lavapipe
// gives the right result with no barrier at all.

#include <atomic>
#include <bitset>
#include <deque>
#include <thread>

#include "layer/core/event.hpp"
#include "tests/api/bytes.hpp"
#include "tests/api/vulkan_calls.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

constexpr size_t bufferCount = 3;
constexpr size_t imageCount = 2;
constexpr size_t cellsPerBuffer = 6;  ///< Also the layers of an image.
constexpr size_t cellBytes = 128;
using Cells = std::bitset<(bufferCount + imageCount) * cellsPerBuffer>;

/// A Vulkan command: work in a stage, or a barrier.
struct Step {
  VkPipelineStageFlags stage = 0;
  Cells reads;
  Cells writes;

  VkPipelineStageFlags sourceStages = 0;
  VkPipelineStageFlags destinationStages = 0;
  VkMemoryBarrier memory{};

  bool conflictsWith(const Step& other) const {
    return (writes & (other.reads | other.writes)).any() || (reads & other.writes).any();
  }

  /// Whether this barrier orders two commands and passes what the first wrote to the second.
  bool separates(const Step& earlier, const Step& later) const {
    const auto writeBit = [](const Step& step) -> VkAccessFlags {
      return step.stage == VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_WRITE_BIT
                                                          : VK_ACCESS_SHADER_WRITE_BIT;
    };
    const VkAccessFlags needed =
        writeBit(later) | (later.stage == VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_READ_BIT
                                                                         : VK_ACCESS_SHADER_READ_BIT);
    return (sourceStages & earlier.stage) != 0 && (destinationStages & later.stage) != 0 &&
           (memory.srcAccessMask & writeBit(earlier)) != 0 && (memory.dstAccessMask & needed) == needed;
  }
};

/// While it lives, it notes what is recorded, and hides the device's progress, which would stand in for
/// barriers.
class Spy {
 public:
  explicit Spy(cl_device_id device) : table_(vulkanCalls(device)) {
    real = table_;
    steps.clear();
    table_.vkCmdDispatch = work<&VolkDeviceTable::vkCmdDispatch, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT>;
    table_.vkCmdCopyBuffer = work<&VolkDeviceTable::vkCmdCopyBuffer, VK_PIPELINE_STAGE_TRANSFER_BIT>;
    table_.vkCmdFillBuffer = work<&VolkDeviceTable::vkCmdFillBuffer, VK_PIPELINE_STAGE_TRANSFER_BIT>;
    table_.vkCmdUpdateBuffer = work<&VolkDeviceTable::vkCmdUpdateBuffer, VK_PIPELINE_STAGE_TRANSFER_BIT>;
    table_.vkCmdCopyImage = work<&VolkDeviceTable::vkCmdCopyImage, VK_PIPELINE_STAGE_TRANSFER_BIT>;
    table_.vkCmdCopyImageToBuffer =
        work<&VolkDeviceTable::vkCmdCopyImageToBuffer, VK_PIPELINE_STAGE_TRANSFER_BIT>;
    table_.vkCmdCopyBufferToImage =
        work<&VolkDeviceTable::vkCmdCopyBufferToImage, VK_PIPELINE_STAGE_TRANSFER_BIT>;
    table_.vkCmdPipelineBarrier = barrier;
    table_.vkGetSemaphoreCounterValue = [](VkDevice, VkSemaphore, uint64_t* value) {
      *value = 0;
      return VK_SUCCESS;
    };
    spying = true;
    table_.vkWaitSemaphores = [](VkDevice, const VkSemaphoreWaitInfo*, uint64_t) {
      spying.wait(true);
      return VK_TIMEOUT;
    };
  }

  ~Spy() {
    table_ = real;
    spying = false;
    spying.notify_all();
  }

  static inline std::vector<Step> steps;
  static inline Step current;  ///< What the OpenCL command being enqueued touches.

 private:
  template <auto call, VkPipelineStageFlags stage, class... Arguments>
  static void work(Arguments... arguments) {
    steps.emplace_back(current).stage = stage;
    (real.*call)(arguments...);
  }

  static void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                      VkDependencyFlags flags, uint32_t count, const VkMemoryBarrier* memory, uint32_t,
                      const VkBufferMemoryBarrier*, uint32_t, const VkImageMemoryBarrier*) {
    if (to != VK_PIPELINE_STAGE_HOST_BIT) steps.push_back({0, {}, {}, from, to, *memory});
    real.vkCmdPipelineBarrier(commands, from, to, flags, count, memory, 0, nullptr, 0, nullptr);
  }

  static inline VolkDeviceTable real;
  static inline std::atomic<bool> spying;
  VolkDeviceTable& table_;
};

/// Whether the command at `index` conflicts with an earlier one, were there no barriers from `limit` on.
bool isExposed(const std::vector<Step>& steps, size_t index, size_t limit) {
  for (size_t earlier = 0; earlier < index; ++earlier) {
    if (!steps[earlier].conflictsWith(steps[index])) continue;
    bool separated = false;
    for (size_t i = earlier + 1; i < limit && !separated; ++i) {
      separated = steps[i].separates(steps[earlier], steps[index]);
    }
    if (!separated) return true;
  }
  return false;
}

constexpr char source[] = R"(
  kernel void move(global int* to, global const int* from, global int* unused) { *to = *from; }
  kernel void paint(write_only image1d_array_t to, read_only image1d_array_t from) {
    write_imagei(to, (int2)0, read_imagei(from, (int2)0));
  }
  kernel void bump(global int* both) { ++*both; }
  kernel void load(global int* to, global const ulong* from, int never) { *to = never ? *(global int*)*from : 0; }
  kernel void store(global const ulong* from, int never) { if (never) *(global int*)*from = 1; }
)";

struct Barriers : OpenClTest {
  struct View {
    Buffer memory;
    Cells cells;
    size_t size;
  };

  struct Layers {
    cl_mem image;
    Cells cells;
    Triple origin;
    Triple region;
  };

  Barriers() {
    for (size_t i = 0; i < imageCount; ++i) {
      images.push_back(makeImage(context, {CL_R, CL_SIGNED_INT32},
                                 {CL_MEM_OBJECT_IMAGE1D_ARRAY, cellBytes / 4, 0, 0, cellsPerBuffer}));
    }
    for (size_t i = 0; i < bufferCount; ++i) buffers.push_back(buffer(cellsPerBuffer * cellBytes));
    queues.push_back(makeQueue(0));
    queues.push_back(makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
  }

  View randomView() {
    const size_t index = random() % bufferCount;
    const size_t count = random() % 8 == 0 ? cellsPerBuffer : 1 + random() % 2;
    const size_t first = random() % (cellsPerBuffer - count + 1);
    return {subBuffer(buffers[index], first * cellBytes, count * cellBytes),
            Cells((1U << count) - 1) << (index * cellsPerBuffer + first), count * cellBytes};
  }

  Layers randomLayers(size_t count) {
    const size_t index = random() % imageCount;
    const size_t first = random() % (cellsPerBuffer - count + 1);
    return {images[index],
            Cells((1U << count) - 1) << ((bufferCount + index) * cellsPerBuffer + first),
            {0, first, 0},
            {cellBytes / 4, count, 1}};
  }

  /// Commands wait for the one before, so the driver must keep their order whichever queue they are in.
  void enqueueRandomCommand() {
    const cl_command_queue target = queues[random() % queues.size()];
    const View a = randomView(), b = randomView();
    const Layers x = randomLayers(a.size / cellBytes), y = randomLayers(a.size / cellBytes);
    const Event previous = std::move(latest);
    const cl_uint waitCount = previous.get() ? 1 : 0;
    const cl_event* waits = previous.get() ? previous.list() : nullptr;
    const auto run = [&](const Kernel& kernel, Cells reads, Cells writes, const auto&... arguments) {
      const size_t one = 1;
      Spy::current = {0, reads, writes};
      setArguments(kernel, arguments...);
      return clEnqueueNDRangeKernel(target, kernel, 1, nullptr, &one, &one, waitCount, waits, latest.out());
    };
    const auto issue = [&](unsigned choice) {
      Spy::current = {0, {}, a.cells};
      switch (choice) {
        case 0: return run(load, ~Cells(), a.cells, a.memory, b.memory, 0);
        case 1: return run(store, a.cells, ~Cells(), a.memory, 0);
        case 2 ... 5: return run(bump, a.cells, a.cells, a.memory);
        case 6 ... 8:
          return clEnqueueFillBuffer(target, a.memory, zeros.data(), 4, 0, a.size, waitCount, waits,
                                     latest.out());
        case 9 ... 11:
          return clEnqueueWriteBuffer(target, a.memory, CL_FALSE, 0, a.size, zeros.data(), waitCount, waits,
                                      latest.out());
        case 12 ... 14:
          Spy::current = {0, a.cells, {}};
          return clEnqueueReadBuffer(target, a.memory, CL_FALSE, 0, a.size,
                                     results.emplace_back(a.size).data(), waitCount, waits, latest.out());
        case 15 ... 19:
          if (a.size != b.size || (a.cells & b.cells).any()) break;
          Spy::current.reads = b.cells;
          return clEnqueueCopyBuffer(target, b.memory, a.memory, 0, 0, a.size, waitCount, waits,
                                     latest.out());
        case 20 ... 22:
          Spy::current.reads = x.cells;
          return clEnqueueCopyImageToBuffer(target, x.image, a.memory, x.origin.data(), x.region.data(), 0,
                                            waitCount, waits, latest.out());
        case 23 ... 25:
          Spy::current = {0, a.cells, x.cells};
          return clEnqueueCopyBufferToImage(target, a.memory, x.image, 0, x.origin.data(), x.region.data(),
                                            waitCount, waits, latest.out());
        case 26 ... 28: {
          const Layers to = randomLayers(cellsPerBuffer), from = randomLayers(cellsPerBuffer);
          return run(paint, from.cells, to.cells, to.image, from.image);
        }
        case 29 ... 31:
          if ((x.cells & y.cells).any()) break;
          Spy::current = {0, x.cells, y.cells};
          return clEnqueueCopyImage(target, x.image, y.image, x.origin.data(), y.origin.data(),
                                    x.region.data(), waitCount, waits, latest.out());
      }
      return run(move, b.cells, a.cells, a.memory, b.memory, randomView().memory);
    };
    check(issue(random() % 44), "a command");
    // A kernel's first launch is recorded on another thread. Asking for its status would submit the batch.
    while (!core::eventOf(latest).settled()) std::this_thread::yield();
    if (random() % 16 == 0) check(clFlush(target), "clFlush");
  }

  void drain() {
    for (const Queue& each : queues) check(clFinish(each), "clFinish");
    results.clear();
  }

  const Program program = build(source);
  const Kernel move = create(clCreateKernel, program, "move"), bump = create(clCreateKernel, program, "bump"),
               load = create(clCreateKernel, program, "load"),
               store = create(clCreateKernel, program, "store");
  const Kernel paint = create(clCreateKernel, program, "paint");
  const Bytes zeros = Bytes(cellsPerBuffer * cellBytes);
  std::minstd_rand random{1};
  std::vector<Buffer> buffers;
  std::vector<Buffer> images;
  std::vector<Queue> queues;
  std::deque<Bytes> results;
  Event latest;
};

TEST_F(Barriers, StandBetweenConflictingCommandsAndNowhereElse) {
  size_t barriers = 0, unguarded = 0;
  for (int sequence = 0; sequence < 100; ++sequence) {
    {
      const Spy spy(device);
      for (int i = 0; i < 30; ++i) enqueueRandomCommand();
    }
    drain();
    const std::vector<Step>& steps = Spy::steps;
    for (size_t i = 0; i < steps.size(); ++i) {
      if (steps[i].stage == 0) continue;
      ASSERT_FALSE(isExposed(steps, i, i))
          << "a barrier is missing before step " << i << " of sequence " << sequence;
      const bool guarded = i != 0 && steps[i - 1].stage == 0;
      ASSERT_TRUE(!guarded || isExposed(steps, i, i - 1))
          << "the barrier before step " << i << " of sequence " << sequence << " is needless";
      ++(guarded ? barriers : unguarded);
    }
  }
  EXPECT_GT(barriers, 500);
  EXPECT_GT(unguarded, 500);
}

}  // namespace
}  // namespace scoria::test
