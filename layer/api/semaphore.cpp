#include "layer/core/semaphore.hpp"

#include <algorithm>
#include <cstring>

#include "layer/api/handle_types.hpp"
#include "layer/api/info.hpp"
#include "layer/api/request.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Queue;
using core::Semaphore;

namespace {

core::Device& checkedDevice(const core::Context& context, const PropertyList& properties) {
  const auto listed = properties.values(CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR);
  const std::vector<core::Device*> devices = checkedDevices(listed, context);
  require(devices.size() == 1, listed ? CL_INVALID_DEVICE : CL_INVALID_PROPERTY,
          "a semaphore is of one device, which CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR names if the context has "
          "several");
  return *devices.front();
}

Semaphore::Description checkedDescription(const core::Device& device, const PropertyList& properties) {
  const std::optional<ExternalHandle> imported = checkedHandle(properties, semaphoreHandleTypes);
  const auto exported = properties.values(CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR);
  if (imported) {
    require(!exported, CL_INVALID_OPERATION, "an imported semaphore cannot be exported");
    require(Semaphore::canImport(device, imported->type), CL_INVALID_DEVICE,
            "the device cannot import a semaphore of this handle type");
    return {properties.copy(), imported->type, imported->file};
  }
  if (!exported || exported->empty()) return {properties.copy()};
  require(exported->size() == 1, CL_INVALID_VALUE, "a semaphore can be exported as only one handle type");
  require(std::ranges::count(semaphoreHandleTypes, exported->front()) != 0 &&
              Semaphore::canExport(device, exported->front()),
          CL_INVALID_PROPERTY, "the device cannot export a semaphore as this handle type");
  return {properties.copy(), static_cast<cl_uint>(exported->front())};
}

void operate(Semaphore::Operation operation, cl_command_queue queueHandle, cl_uint count,
             const cl_semaphore_khr* handles, cl_uint waitCount, const cl_event* waits, cl_event* event) {
  Queue& queue = checked<Queue>(queueHandle);
  require(count != 0, CL_INVALID_VALUE, "the list of semaphores is empty");
  require(handles != nullptr, CL_INVALID_SEMAPHORE_KHR, "the list of semaphores is null");
  std::vector<Semaphore*> semaphores;
  for (cl_semaphore_khr handle : std::span(handles, count)) {
    Semaphore& semaphore = checked<Semaphore>(handle);
    require(&semaphore.device() == &queue.device(), CL_INVALID_COMMAND_QUEUE,
            "a semaphore is of another device than the queue");
    requireContext(queue, semaphore.context());
    require(std::ranges::count(semaphores, &semaphore) == 0, CL_INVALID_VALUE,
            "a binary semaphore is in the list twice");
    semaphores.push_back(&semaphore);
  }
  const cl_command_type type = operation == Semaphore::Operation::Signal ? CL_COMMAND_SEMAPHORE_SIGNAL_KHR
                                                                         : CL_COMMAND_SEMAPHORE_WAIT_KHR;
  const core::Request request = checkedRequest(queue, type, waitCount, waits, event);
  require(std::ranges::none_of(request.waits, [](cl_event wait) { return core::eventOf(wait).failed(); }),
          CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event in the wait list has failed");
  Semaphore::enqueue(queue, request, operation, semaphores);
}

}  // namespace

cl_semaphore_khr clCreateSemaphoreWithPropertiesKHR(cl_context handle,
                                                    const cl_semaphore_properties_khr* list, cl_int* code) {
  return guarded(code, [&] {
    core::Context& context = checked<core::Context>(handle);
    const PropertyList properties(
        list, CL_INVALID_PROPERTY,
        {CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, CL_SEMAPHORE_HANDLE_SYNC_FD_KHR},
        {CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR});
    const std::optional<cl_properties> type = properties.value(CL_SEMAPHORE_TYPE_KHR);
    require(type.has_value(), CL_INVALID_VALUE, "the properties must have CL_SEMAPHORE_TYPE_KHR");
    require(*type == CL_SEMAPHORE_TYPE_BINARY_KHR, CL_INVALID_PROPERTY,
            "only binary semaphores are supported");
    core::Device& device = checkedDevice(context, properties);
    return core::make<Semaphore>(context, device, checkedDescription(device, properties));
  });
}

cl_int clRetainSemaphoreKHR(cl_semaphore_khr handle) {
  return guarded([&] { checked<Semaphore>(handle).retain(); });
}

cl_int clReleaseSemaphoreKHR(cl_semaphore_khr handle) {
  return guarded([&] { checked<Semaphore>(handle).release(); });
}

cl_int clEnqueueSignalSemaphoresKHR(cl_command_queue queue, cl_uint count, const cl_semaphore_khr* semaphores,
                                    const cl_semaphore_payload_khr*, cl_uint waitCount, const cl_event* waits,
                                    cl_event* event) {
  return guarded(
      [&] { operate(Semaphore::Operation::Signal, queue, count, semaphores, waitCount, waits, event); });
}

cl_int clEnqueueWaitSemaphoresKHR(cl_command_queue queue, cl_uint count, const cl_semaphore_khr* semaphores,
                                  const cl_semaphore_payload_khr*, cl_uint waitCount, const cl_event* waits,
                                  cl_event* event) {
  return guarded(
      [&] { operate(Semaphore::Operation::Wait, queue, count, semaphores, waitCount, waits, event); });
}

cl_int clGetSemaphoreHandleForTypeKHR(cl_semaphore_khr handle, cl_device_id device,
                                      cl_external_semaphore_handle_type_khr type, size_t capacity,
                                      void* value, size_t* size) {
  return guarded([&] {
    Semaphore& semaphore = checked<Semaphore>(handle);
    require(&checked<core::Device>(device) == &semaphore.device(), CL_INVALID_DEVICE,
            "the semaphore is of another device");
    require(semaphore.isExportable() && type == semaphore.description().handleType, CL_INVALID_VALUE,
            "the semaphore was not created to be exported as this handle type");
    if (void* destination = InfoReply(capacity, value, size).reserve(sizeof(int))) {
      const int file = semaphore.exportFile();
      std::memcpy(destination, &file, sizeof file);
    }
  });
}

cl_int clReImportSemaphoreSyncFdKHR(cl_semaphore_khr handle, cl_semaphore_reimport_properties_khr* properties,
                                    int file) {
  return guarded([&] {
    Semaphore& semaphore = checked<Semaphore>(handle);
    const Semaphore::Description& description = semaphore.description();
    require(description.importedFile && description.handleType == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR,
            CL_INVALID_SEMAPHORE_KHR, "the semaphore was not created from a sync file");
    require(!properties || *properties == 0, CL_INVALID_VALUE, "an import has no properties");
    semaphore.importSyncFile(file);
  });
}

cl_int clGetSemaphoreInfoKHR(cl_semaphore_khr handle, cl_semaphore_info_khr name, size_t capacity,
                             void* value, size_t* size) {
  return guarded([&] {
    const Semaphore& semaphore = checked<Semaphore>(handle);
    const InfoReply reply(capacity, value, size);
    switch (name) {
      case CL_SEMAPHORE_CONTEXT_KHR: return reply.value<cl_context>(semaphore.context().handle());
      case CL_SEMAPHORE_REFERENCE_COUNT_KHR: return reply.value<cl_uint>(semaphore.referenceCount());
      case CL_SEMAPHORE_PROPERTIES_KHR: return reply.array(semaphore.description().properties);
      case CL_SEMAPHORE_TYPE_KHR: return reply.value<cl_semaphore_type_khr>(CL_SEMAPHORE_TYPE_BINARY_KHR);
      case CL_SEMAPHORE_PAYLOAD_KHR: return reply.value<cl_semaphore_payload_khr>(semaphore.isSignalled());
      case CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: return reply.value<cl_device_id>(semaphore.device().handle());
      case CL_SEMAPHORE_EXPORTABLE_KHR: return reply.value<cl_bool>(semaphore.isExportable());
      case CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
        return reply.array(std::span(&semaphore.description().handleType, semaphore.isExportable() ? 1 : 0));
      default: InfoReply::unknown();
    }
  });
}
