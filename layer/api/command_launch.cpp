// The calls that record, update and describe a launch in a command buffer.

#include <unordered_map>

#include "layer/api/command_buffer.hpp"
#include "layer/api/guard.hpp"
#include "layer/api/info.hpp"
#include "layer/api/kernel.hpp"
#include "layer/api/launch.hpp"
#include "layer/api/properties.hpp"

using namespace scoria;
using namespace scoria::api;
using core::CommandBuffer;
using core::Kernel;
using core::LaunchSettings;
using core::RecordedLaunch;

namespace {

void setGroupSize(LaunchSettings& settings, const size_t* given) {
  if (given) std::copy_n(given, settings.range.dimensions, settings.groupSize.emplace().begin());
}

bool isUniform(const LaunchSettings& settings) {
  for (size_t axis = 0; settings.groupSize && axis < settings.range.dimensions; ++axis) {
    const size_t group = (*settings.groupSize)[axis];
    if (group != 0 && settings.range.size[axis] % group != 0) return false;
  }
  return true;
}

template <class T>
std::span<const T> checkedList(const T* list, cl_uint count) {
  require((count == 0) == (list == nullptr), CL_INVALID_VALUE,
          "a list must be null exactly when its length is 0");
  return {list, count};
}

cl_mutable_dispatch_fields_khr fieldsOf(const cl_mutable_dispatch_config_khr& change) {
  return (change.global_work_offset ? CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR : 0) |
         (change.global_work_size ? CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR : 0) |
         (change.local_work_size ? CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR : 0) |
         (change.num_args != 0 || change.num_svm_args != 0 ? CL_MUTABLE_DISPATCH_ARGUMENTS_KHR : 0) |
         (change.num_exec_infos != 0 ? CL_MUTABLE_DISPATCH_EXEC_INFO_KHR : 0);
}

void applyChange(const cl_mutable_dispatch_config_khr& change, LaunchSettings& settings) {
  const core::Range before = settings.range;
  const bool wasUniform = isUniform(settings);
  require(change.work_dim == 0 || change.work_dim == before.dimensions, CL_INVALID_OPERATION,
          "an update cannot change work_dim");
  settings.range = checkedRange(before.dimensions,
                                change.global_work_offset ? change.global_work_offset : before.offset.data(),
                                change.global_work_size ? change.global_work_size : before.size.data());
  setGroupSize(settings, change.local_work_size);
  require(isUniform(settings) == wasUniform, CL_INVALID_OPERATION,
          "an update cannot change whether the group size divides the global size");

  settings.arguments = core::make<Kernel>(*settings.arguments);
  Kernel& kernel = *settings.arguments;
  for (const auto& [index, size, value] : checkedList(change.arg_list, change.num_args))
    setArgument(kernel, index, size, value);
  for (const auto& [index, size, pointer] : checkedList(change.arg_svm_list, change.num_svm_args))
    setSvmArgument(kernel, index, pointer);
  for (const auto& [name, size, value] : checkedList(change.exec_info_list, change.num_exec_infos))
    setExecutionInfo(kernel, name, size, value);
}

}  // namespace

cl_int clCommandNDRangeKernelKHR(cl_command_buffer_khr handle, cl_command_queue queue,
                                 const cl_command_properties_khr* properties, cl_kernel kernelHandle,
                                 cl_uint dimensions, const size_t* offsets, const size_t* sizes,
                                 const size_t* groupSize, cl_uint waitCount, const cl_sync_point_khr* waits,
                                 cl_sync_point_khr* point, cl_mutable_command_khr* command) {
  return guarded([&] {
    CommandBuffer& buffer = checkedRecording(handle, queue, waitCount, waits);
    const PropertyList list(properties, CL_INVALID_VALUE,
                            {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, CL_MUTABLE_DISPATCH_ASSERTS_KHR});
    const cl_bitfield updatable =
        list.value(CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR).value_or(updatableFields);
    require((updatable & ~updatableFields) == 0, CL_INVALID_VALUE,
            "the updatable fields have an unknown bit");
    const bool asserts = checkedAssertion(list.value(CL_MUTABLE_DISPATCH_ASSERTS_KHR).value_or(0));
    require(groupSize || !(asserts || buffer.options().needsGroupSizes), CL_INVALID_VALUE,
            "an assertion about the number of work-groups needs a local_work_size");

    Kernel& kernel = checkedKernel(kernelHandle, buffer.queue());
    LaunchSettings settings{core::make<Kernel>(kernel), checkedRange(dimensions, offsets, sizes)};
    setGroupSize(settings, groupSize);
    const core::Ref<RecordedLaunch> launch =
        core::make<RecordedLaunch>(buffer, kernel, list.copy(), updatable);
    const size_t recorded = buffer.record(*launch, settings);
    if (point) *point = recorded;
    if (command) *command = launch->handle();
  });
}

cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr handle, cl_uint count,
                                  const cl_command_buffer_update_type_khr* types, const void** configs) {
  return guarded([&] {
    CommandBuffer& buffer = checked<CommandBuffer>(handle);
    require(buffer.state() != CommandBuffer::State::Recording, CL_INVALID_OPERATION,
            "the command buffer has not been finalized");
    require(buffer.options().isMutable, CL_INVALID_OPERATION,
            "the command buffer was not created with CL_COMMAND_BUFFER_MUTABLE_KHR");
    for (const cl_command_buffer_update_type_khr type : checkedList(types, count))
      require(type == CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR, CL_INVALID_VALUE,
              "a config type is unknown");

    std::vector<CommandBuffer::Update> updates;
    std::unordered_map<const RecordedLaunch*, size_t> places;
    for (const void* config : checkedList(configs, count)) {
      require(config != nullptr, CL_INVALID_VALUE, "a config is null");
      const auto& change = *static_cast<const cl_mutable_dispatch_config_khr*>(config);
      const RecordedLaunch& launch = checked<RecordedLaunch>(change.command);
      require(&launch.owner() == &buffer, CL_INVALID_MUTABLE_COMMAND_KHR,
              "the command is of another command buffer");
      require((fieldsOf(change) & ~launch.updatable()) == 0, CL_INVALID_OPERATION,
              "the update changes a field that the command was not recorded to have updated");
      const auto [place, isNew] = places.try_emplace(&launch, updates.size());
      if (isNew) updates.emplace_back(&launch, buffer.settingsOf(launch));
      applyChange(change, updates[place->second].second);
    }
    buffer.update(updates);
  });
}

cl_int clGetMutableCommandInfoKHR(cl_mutable_command_khr handle, cl_mutable_command_info_khr name,
                                  size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const RecordedLaunch& launch = checked<RecordedLaunch>(handle);
    const LaunchSettings settings = launch.owner().settingsOf(launch);
    const InfoReply reply(capacity, value, size);
    const auto byAxis = [&](const auto& sizes) {
      reply.array(std::span(sizes.data(), settings.range.dimensions));
    };
    switch (name) {
      case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR:
        return reply.value<cl_command_queue>(launch.owner().queue().handle());
      case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR:
        return reply.value<cl_command_buffer_khr>(launch.owner().handle());
      case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR:
        return reply.value<cl_command_type>(CL_COMMAND_NDRANGE_KERNEL);
      case CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: return reply.array(launch.properties());
      case CL_MUTABLE_DISPATCH_KERNEL_KHR: return reply.value<cl_kernel>(launch.kernel().handle());
      case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: return reply.value<cl_uint>(settings.range.dimensions);
      case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: return byAxis(settings.range.offset);
      case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: return byAxis(settings.range.size);
      case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR:
        return byAxis(settings.groupSize.value_or(std::array<size_t, 3>{}));
      default: InfoReply::unknown();
    }
  });
}
