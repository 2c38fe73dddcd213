#include "tests/api/bytes.hpp"
#include "tests/api/vulkan_calls.hpp"
#include "tests/support/extensions.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

constexpr char stepSource[] =
    "kernel void k(global uint* x, uint y) { x += get_global_id(0); *x = *x * 3 + y; }";

struct CommandBuffers : OpenClTest {
  CommandBuffers() {
    const cl_command_buffer_properties_khr properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR,
                                                           CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
    commands = create(EXTENSION(clCreateCommandBufferKHR), 1, queue.list(), properties);
  }
  ~CommandBuffers() override { EXTENSION(clReleaseCommandBufferKHR)(commands); }

  template <class... Arguments>
  cl_mutable_command_khr record(cl_kernel kernel, size_t size, const Arguments&... arguments) {
    setArguments(kernel, arguments...);
    cl_mutable_command_khr command = nullptr;
    check(EXTENSION(clCommandNDRangeKernelKHR)(commands, nullptr, nullptr, kernel, 1, nullptr, &size, nullptr,
                                               0, nullptr, nullptr, &command),
          "recording a launch");
    return command;
  }
  /// Records a transfer, given its own arguments.
  template <class Function, class... Arguments>
  cl_int transfer(Function function, Arguments... arguments) {
    return function(commands, nullptr, nullptr, arguments..., 0, nullptr, nullptr, nullptr);
  }
  void finalize() { ASSERT_CL(EXTENSION(clFinalizeCommandBufferKHR)(commands)); }
  cl_int replay(const Event* wait = nullptr) {
    return EXTENSION(clEnqueueCommandBufferKHR)(0, nullptr, commands, wait ? 1 : 0,
                                                wait ? wait->list() : nullptr, nullptr);
  }
  cl_int update(const std::vector<cl_mutable_dispatch_config_khr>& changes) {
    const std::vector<cl_command_buffer_update_type_khr> types(changes.size(),
                                                               CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR);
    std::vector<const void*> configs;
    for (const cl_mutable_dispatch_config_khr& change : changes) configs.push_back(&change);
    return EXTENSION(clUpdateMutableCommandsKHR)(commands, changes.size(), types.data(), configs.data());
  }
  template <class T>
  cl_int change(cl_mutable_command_khr command, cl_uint index, T value) {
    const cl_mutable_dispatch_arg_khr argument{index, sizeof(T), static_cast<const void*>(&value)};
    return update({{.command = command, .num_args = 1, .arg_list = &argument}});
  }

  cl_command_buffer_khr commands;
};

/// Notes the launches (L), barriers (|) and replays (R) that the driver records while it lives.
class Spy {
 public:
  explicit Spy(cl_device_id device) : table_(vulkanCalls(device)) {
    real = table_;
    table_.vkCmdDispatch = note<&VolkDeviceTable::vkCmdDispatch, 'L'>;
    table_.vkCmdExecuteCommands = note<&VolkDeviceTable::vkCmdExecuteCommands, 'R'>;
    table_.vkCmdPipelineBarrier = [](VkCommandBuffer commands, auto from, VkPipelineStageFlags to,
                                     auto... rest) {
      if (to != VK_PIPELINE_STAGE_HOST_BIT) seen += '|';
      real.vkCmdPipelineBarrier(commands, from, to, rest...);
    };
  }
  ~Spy() { table_ = real; }

  static std::string take() { return std::exchange(seen, ""); }

 private:
  template <auto call, char letter, class... Arguments>
  static void note(Arguments... arguments) {
    seen += letter;
    (real.*call)(arguments...);
  }

  static inline std::string seen;
  static inline VolkDeviceTable real;
  VolkDeviceTable& table_;
};

TEST_F(CommandBuffers, AreRecordedInVulkanOnceAndAnUpdateCostsOnlyItsLaunch) {
  const Kernel step = kernel(stepSource);
  const Buffer a = buffer(std::vector{0U}), b = buffer(std::vector{0U});
  record(step, 1, a, 1U);
  record(step, 1, b, 1U);
  record(step, 1, a, 1U);
  cl_mutable_command_khr last = record(step, 1, b, 1U);
  finalize();
  const Spy spy(device);
  const auto run = [&] {
    finish();
    EXPECT_CL(replay());
    const std::string seen = Spy::take();
    // Whether a barrier comes first depends on what the device has finished.
    return seen.substr(seen.starts_with('|') ? 1 : 0);
  };
  const auto launches = [&] { return std::ranges::count(run(), 'L'); };
  const std::string first = run();
  EXPECT_TRUE(first.starts_with("LL|LL") && first.ends_with('R')) << first;
  EXPECT_EQ(run(), "R");
  ASSERT_CL(change(last, 1, 2U));
  EXPECT_EQ(launches(), 4);
  ASSERT_CL(change(last, 1, 3U));
  EXPECT_EQ(launches(), 1);
  for (int i = 0; i < 8; ++i) run();
  EXPECT_EQ(run(), "R");
}

TEST_F(CommandBuffers, AreOrderedWithWhatSharesAWordWithThem) {
  const Buffer source = buffer(512), whole = buffer(512), part = subBuffer(whole, 0, 199);
  // So many rows are copied by a shader, which changes whole words.
  const size_t zero[3] = {}, rows[3] = {1, 100, 1};
  for (int i = 0; i < 2; ++i) {
    ASSERT_CL(transfer(EXTENSION(clCommandCopyBufferRectKHR), source.get(), part.get(), zero, zero, rows, 1,
                       0, 2, 0));
  }
  finalize();
  ASSERT_CL(replay());
  finish();
  const Spy spy(device);
  ASSERT_CL(replay());
  ASSERT_CL(clEnqueueFillBuffer(queue, whole, zero, 1, 199, 1, 0, nullptr, nullptr));
  EXPECT_TRUE(Spy::take().ends_with("R|"));
}

TEST_F(CommandBuffers, GiveWhatTheSameCommandsGiveWhenEnqueued) {
  // The large argument spills, the last kernel's image mirrors its buffer, and the fills need scratch memory.
  struct Large {
    cl_uint words[80];
  };
  const Kernel step = kernel(stepSource), spill = kernel(R"(
    typedef struct { uint words[80]; } Large;
    kernel void k(global uint* x, Large large) { x[get_global_id(0)] ^= large.words[get_global_id(0)]; })");
  const Kernel sample = kernel(R"(
    kernel void k(image2d_t in, global uint* x) { x[get_global_id(0)] += read_imageui(in, (int2)(get_global_id(0), 1)).x; })");
  const Bytes pattern = randomBytes(sizeof(Large), 1);
  const size_t zero[3] = {}, rows[3] = {3, 70, 1}, texels[3] = {16, 4, 1};

  struct Objects {
    Buffer a, b, image, mirror;
  };
  const auto make = [&] {
    Objects made{buffer(randomBytes(512, 2)), buffer(randomBytes(512, 3))};
    cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 16, 4};
    made.image = makeImage(context, {CL_R, CL_UNSIGNED_INT32}, shape);
    shape.mem_object = made.a;
    made.mirror = makeImage(context, {CL_R, CL_UNSIGNED_INT32}, shape);
    return made;
  };
  const auto issue = [&](const Objects& with, bool records) {
    const auto run = [&](cl_kernel kernel, size_t size, const auto&... arguments) {
      if (!records) return launch(kernel, {{size}}, arguments...);
      record(kernel, size, arguments...);
    };
    const auto move = [&](auto enqueued, auto recorded, auto... arguments) {
      EXPECT_CL(records ? transfer(recorded, arguments...)
                        : enqueued(queue, arguments..., 0, nullptr, nullptr));
    };
    cl_mem a = with.a, b = with.b;
    run(step, 128, with.a, 5U);
    move(clEnqueueCopyBuffer, EXTENSION(clCommandCopyBufferKHR), a, b, 4, 8, 100);
    move(clEnqueueFillBuffer, EXTENSION(clCommandFillBufferKHR), b, pattern.data(), 16, 256, 64);
    move(clEnqueueFillBuffer, EXTENSION(clCommandFillBufferKHR), a, pattern.data(), 1, 3, 6);
    run(spill, 80, with.b, *reinterpret_cast<const Large*>(pattern.data()));
    move(clEnqueueCopyBufferRect, EXTENSION(clCommandCopyBufferRectKHR), b, a, zero, zero, rows, 5, 0, 7, 0);
    move(clEnqueueCopyBufferToImage, EXTENSION(clCommandCopyBufferToImageKHR), b, with.image.get(), 1, zero,
         texels);
    run(sample, 16, with.image, with.b);
    run(sample, 16, with.image, with.a);
    run(sample, 16, with.mirror, with.b);
  };
  const Objects replayed = make(), enqueued = make();
  issue(replayed, true);
  finalize();
  for (cl_uint round = 0; round < 4; ++round) {
    ASSERT_CL(replay());
    issue(enqueued, false);
    for (const Objects* with : {&replayed, &enqueued}) launch(sample, {{16}}, with->image, with->a);
  }
  EXPECT_EQ(read<uint8_t>(replayed.a), read<uint8_t>(enqueued.a));
  EXPECT_EQ(read<uint8_t>(replayed.b), read<uint8_t>(enqueued.b));
}

TEST_F(CommandBuffers, OfManyBuffersAreOrderedWithTheHostAndWithImages) {
  const Kernel step = kernel(stepSource);
  std::vector<Buffer> buffers(40);
  for (Buffer& each : buffers) record(step, 1, each = buffer(std::vector{1U}), 1U);
  finalize();
  for (const cl_uint expected : {4, 13}) {
    ASSERT_CL(replay());
    EXPECT_EQ(read<cl_uint>(buffers[17]), std::vector{expected});
  }
  cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 1, 1};
  shape.mem_object = buffers[17];
  const Buffer mirror = makeImage(context, {CL_R, CL_UNSIGNED_INT32}, shape), out = buffer(4);
  const Kernel peek =
      kernel("kernel void k(image2d_t in, global uint* out) { *out = read_imageui(in, (int2)0).x; }");
  for (const cl_uint expected : {40, 121}) {
    ASSERT_CL(replay());
    launch(peek, {{1}}, mirror, out);
    EXPECT_EQ(read<cl_uint>(out), std::vector{expected});
  }
}

TEST_F(CommandBuffers, AnUpdateLeavesWhatIsEnqueuedAloneAndIsAllOrNothing) {
  const Buffer memory = buffer(std::vector{0U, 0U});
  cl_mutable_command_khr command = record(kernel(stepSource), 1, memory);
  finalize();
  const auto state = [&] {
    return info<cl_uint>(EXTENSION(clGetCommandBufferInfoKHR), commands, CL_COMMAND_BUFFER_STATE_KHR);
  };
  EXPECT_EQ(state(), CL_COMMAND_BUFFER_STATE_FINALIZED_KHR);
  EXPECT_EQ(replay(), CL_INVALID_OPERATION);
  ASSERT_CL(change(command, 1, 1U));
  EXPECT_EQ(state(), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);

  const Event gate = create(clCreateUserEvent, context);
  ASSERT_CL(replay(&gate));
  const size_t one = 1, tooMany = 1 << 20;
  ASSERT_CL(change(command, 1, 7U));
  EXPECT_EQ(update({{.command = command, .global_work_offset = &one},
                    {.command = command, .global_work_size = &tooMany, .local_work_size = &tooMany}}),
            CL_INVALID_WORK_ITEM_SIZE);
  EXPECT_EQ(change(command, 1, 'x'), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(update({{.command = command, .work_dim = 2}}), CL_INVALID_OPERATION);
  ASSERT_CL(replay());
  ASSERT_CL(update({{.command = command, .global_work_offset = &one}}));
  ASSERT_CL(replay());
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read<cl_uint>(memory), (std::vector{10U, 7U}));
}

TEST_F(CommandBuffers, EachRunPrintsItsOwnText) {
  const Buffer counter = buffer(std::vector{0});
  record(kernel(R"(kernel void k(global int* n) { printf("%d;", ++*n); })"), 1, counter);
  finalize();
  testing::internal::CaptureStdout();
  for (int i = 0; i < 3; ++i) EXPECT_CL(replay());
  finish();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1;2;3;");
}

TEST_F(CommandBuffers, KeepTheArgumentsThatALaterUpdateNeeds) {
  const Buffer out = buffer(std::vector{0});
  const Kernel add =
      kernel("kernel void k(global int* out, global int* in, global int* idle, int y) { *out += *in + y; }");
  cl_mutable_command_khr command = record(add, 1, out, buffer(std::vector{10}), buffer(4));
  finalize();
  for (const int y : {1, 2}) {
    ASSERT_CL(change(command, 3, y));
    ASSERT_CL(replay());
  }
  EXPECT_EQ(read<int>(out), std::vector{23});
}

TEST_F(CommandBuffers, HoldNoLockWhileAReplacedArgumentIsDestroyed) {
  int destroyed = 0;
  std::function<void()> callback = [&] {
    destroyed += info<cl_uint>(EXTENSION(clGetCommandBufferInfoKHR), commands, CL_COMMAND_BUFFER_STATE_KHR) ==
                 CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
  };
  const auto watched = [&] {
    Buffer memory = buffer(4);
    const auto call = [](cl_mem, void* function) { (*static_cast<std::function<void()>*>(function))(); };
    EXPECT_CL(clSetMemObjectDestructorCallback(memory, call, &callback));
    return memory;
  };
  cl_mutable_command_khr command = record(kernel(stepSource), 1, watched(), 1U);
  finalize();
  ASSERT_CL(change(command, 0, watched().get()));
  EXPECT_EQ(destroyed, 1);
  ASSERT_CL(replay());
  ASSERT_CL(change(command, 0, buffer(4).get()));
  ASSERT_CL(replay());
  EXPECT_EQ(destroyed, 2);
}

TEST_F(CommandBuffers, RefuseWhatTheQueueWould) {
  const Buffer memory = buffer(8);
  const auto copy = EXTENSION(clCommandCopyBufferKHR);
  EXPECT_EQ(transfer(copy, memory.get(), memory.get(), 0, 2, 4), CL_MEM_COPY_OVERLAP);
  const cl_sync_point_khr unknown = 1;
  EXPECT_EQ(copy(commands, nullptr, nullptr, memory, memory, 0, 4, 4, 1, &unknown, nullptr, nullptr),
            CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  EXPECT_EQ(replay(), CL_INVALID_OPERATION);
  finalize();
  EXPECT_EQ(transfer(copy, memory.get(), memory.get(), 0, 4, 4), CL_INVALID_OPERATION);
  EXPECT_CL(replay());
}

}  // namespace
}  // namespace scoria::test
