#include "tests/graphs/command_list.hpp"

namespace scoria::test {

CommandList::CommandList(const Stage& stage) : platform(stage.platform) {
  const cl_command_buffer_properties_khr properties[] = {
      CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR | CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0};
  for (cl_device_id device : stage.devices) {
    const Queue queue = create(clCreateCommandQueue, stage.context, device, 0);
    buffers_[device] = create(EXTENSION(clCreateCommandBufferKHR), 1, queue.list(), properties);
  }
}

CommandList::~CommandList() {
  for (const auto& [device, buffer] : buffers_) EXTENSION(clReleaseCommandBufferKHR)(buffer);
}

void CommandList::finalize() const {
  for (const auto& [device, buffer] : buffers_)
    check(EXTENSION(clFinalizeCommandBufferKHR)(buffer), "clFinalizeCommandBufferKHR");
}

void CommandList::update(Dice& dice) {
  if (entries_.empty()) return;
  Entry& entry = dice.in(entries_);
  if (!entry.change.salt) return;
  const cl_mutable_dispatch_arg_khr argument{Change::saltIndex, sizeof(cl_uint),
                                             &entry.change.salt.emplace(dice.below(1U << 31))};
  for (const auto& [buffer, handle] : entry.handles) {
    const cl_command_buffer_update_type_khr type = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
    const cl_mutable_dispatch_config_khr config{.command = handle, .num_args = 1, .arg_list = &argument};
    const void* untyped = &config;
    check(EXTENSION(clUpdateMutableCommandsKHR)(buffer, 1, &type, &untyped), "clUpdateMutableCommandsKHR");
  }
}

Change CommandList::whole() const {
  Change all{.text = "command buffer {", .effect = [this](cl_uint) {
               for (const Entry& entry : entries_) entry.change.effect(entry.change.salt.value_or(0));
             }};
  for (const Entry& entry : entries_) {
    all.text += "\n    " + entry.change.text;
    all.touches.insert(all.touches.end(), entry.change.touches.begin(), entry.change.touches.end());
  }
  all.text += " }";
  return all;
}

cl_int CommandList::enqueue(const Schedule::Call& call) const {
  cl_command_queue queue = call.queue;
  return EXTENSION(clEnqueueCommandBufferKHR)(
      1, &queue, buffers_.at(info<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)),
      call.waitCount, call.waits, call.event);
}

}  // namespace scoria::test
