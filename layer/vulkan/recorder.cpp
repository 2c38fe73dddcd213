#include "layer/vulkan/recorder.hpp"

#include <cstring>
#include <utility>

#include "layer/vulkan/buffer_pool.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {
namespace {

constexpr uint64_t stagedBytesPerWork = 4;

constexpr uint64_t scratchBlockBytes = 256 << 10;

thread_local Batch* capturing = nullptr;

}  // namespace

Recorder::Recorder(Stream& stream)
    : stream_(stream), captured_(capturing), lock_(stream.mutex_, std::defer_lock) {
  if (captured_) return;
  lock_.lock();
  ensureBatch();
}

void Recorder::ensureBatch() {
  require(!stream_.lost(), CL_OUT_OF_RESOURCES, "the device is lost");
  require(!stream_.closed() || stream_.closer_ == std::this_thread::get_id(), CL_OUT_OF_RESOURCES,
          "the process is exiting");
  if (!stream_.open_) stream_.open();
}

void Recorder::nextBatch() {
  stream_.submit();
  ensureBatch();
}

void Recorder::prepare(Stage stage, const Footprint& footprint) {
  HazardTracker& hazards = stream_.hazards_;
  if (hazards.conflicts(stage, footprint)) batch().barrier(hazards.barrier(stage), stageBit(stage));
  hazards.note(stage, footprint, ticket());
}

void Recorder::account(uint32_t commands, uint64_t work) {
  stream_.commandCount_ += commands;
  stream_.work_ += work;
  if (stream_.commandCount_ >= stream_.commandLimit_ || stream_.work_ >= mostWork) stream_.markFull();
}

VkCommandBuffer Recorder::transfer(std::span<const Use> uses, uint64_t bytes) {
  prepare(Stage::Transfer, {uses});
  account(1, bytes / copiedBytesPerWork);
  return batch().commands();
}

void Recorder::dispatch(std::span<const Dispatch> dispatches, const Footprint& footprint) {
  prepare(Stage::Compute, footprint);
  for (const Dispatch& dispatch : dispatches) {
    if (&dispatch != dispatches.data() && stream_.work_ >= mostWork && !captured_) {
      nextBatch();
      stream_.hazards_.note(Stage::Compute, footprint, ticket());
    }
    record(dispatch);
  }
}

void Recorder::record(const Dispatch& dispatch) {
  const Device& device = stream_.device_;
  const VolkDeviceTable& vk = device.calls();
  const VkCommandBuffer commands = batch().commands();
  const auto push = [&](uint32_t offset, const void* bytes, size_t size) {
    vk.vkCmdPushConstants(commands, device.pipelineLayout(), VK_SHADER_STAGE_COMPUTE_BIT, offset, size,
                          bytes);
  };

  if (const VkPipeline pipeline = dispatch.pipeline->handle(); pipeline != stream_.boundPipeline_) {
    vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    stream_.boundPipeline_ = pipeline;
  }
  if (!dispatch.descriptors.empty()) batch().descriptorSets().bind(commands, dispatch);
  if (const size_t size = dispatch.push.size() & ~size_t{3}; size != 0) push(0, dispatch.push.data(), size);
  if (const size_t rest = dispatch.push.size() % 4; rest != 0) {
    uint32_t word = 0;
    std::memcpy(&word, dispatch.push.last(rest).data(), rest);
    push(dispatch.push.size() - rest, &word, sizeof word);
  }
  if (!dispatch.spill.empty()) {
    const Scratch spill = scratch(dispatch.spill, Placement::Shared);
    const uint64_t address = spill.buffer.address() + spill.offset;
    push(dispatch.spillAddressOffset, &address, sizeof address);
  }
  const auto [x, y, z] = dispatch.groups;
  vk.vkCmdDispatch(commands, x, y, z);
  account(1, uint64_t{x} * y * z);
}

Recorder::Scratch Recorder::scratch(uint64_t size, Placement placement) {
  size = (size + Buffer::alignment - 1) / Buffer::alignment * Buffer::alignment;
  account(0, size / stagedBytesPerWork);
  BufferPool& pool = stream_.device_.bufferPool();
  std::vector<std::shared_ptr<Buffer>>& held = batch().baggage().buffers;
  if (size > scratchBlockBytes / 4 || captured_) return {*held.emplace_back(pool.take(size, placement)), 0};

  Stream::ScratchBlock& block = placement == Placement::Host ? stream_.hostScratch_ : stream_.sharedScratch_;
  if (!block.buffer || block.used + size > scratchBlockBytes) {
    if (block.buffer) held.push_back(block.buffer);
    block = {pool.take(scratchBlockBytes, placement)};
  }
  return {*block.buffer, std::exchange(block.used, block.used + size)};
}

Recorder::Scratch Recorder::scratch(std::span<const std::byte> content, Placement placement) {
  const Scratch piece = scratch(content.size(), placement);
  std::memcpy(piece.bytes(), content.data(), content.size());
  piece.buffer.flush(piece.offset, content.size());
  return piece;
}

void Recorder::serialize() {
  HazardTracker& hazards = stream_.hazards_;
  const StageSet sources = hazards.barrier(Stage::Compute) | hazards.barrier(Stage::Transfer);
  if (sources != 0) batch().barrier(sources, stageBit(Stage::Compute) | stageBit(Stage::Transfer));
}

Ticket Recorder::signal(VkSemaphore semaphore) {
  const Ticket signalled = ticket();
  batch().signal(semaphore);
  nextBatch();
  return signalled;
}

void Recorder::forgetBindings() {
  stream_.boundPipeline_ = VK_NULL_HANDLE;
  batch().descriptorSets().forgetBinding();
}

std::unique_ptr<Batch> Recorder::capture(const std::function<void()>& record) {
  auto captured = std::make_unique<Batch>(device(), VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  captured->begin();
  // With all before them settled, the tracker gives the captured commands barriers that hold on every run.
  serialize();
  {
    struct Scope {
      Recorder& recorder;
      ~Scope() {
        capturing = nullptr;
        recorder.forgetBindings();
      }
    } const scope{*this};
    forgetBindings();
    capturing = captured.get();
    record();
  }
  check(device().calls().vkEndCommandBuffer(captured->commands()), "vkEndCommandBuffer");
  return captured;
}

void Recorder::replay(const Batch& captured, const Footprint& footprint, uint64_t work) {
  HazardTracker& hazards = stream_.hazards_;
  if (hazards.conflicts(Stage::Compute, footprint) || hazards.conflicts(Stage::Transfer, footprint))
    serialize();
  for (const Stage stage : {Stage::Compute, Stage::Transfer}) hazards.note(stage, footprint, ticket());
  const VkCommandBuffer commands = captured.commands();
  device().calls().vkCmdExecuteCommands(batch().commands(), 1, &commands);
  forgetBindings();
  account(1, work);
}

void Recorder::timestamp(std::shared_ptr<uint64_t> destination) {
  if (!batch().hasRoomForTimestamp()) nextBatch();
  batch().timestamp(std::move(destination));
  if (!batch().hasRoomForTimestamp()) stream_.markFull();
}

}  // namespace scoria::vulkan
