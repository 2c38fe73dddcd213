#include "layer/core/traced_command.hpp"

#include "layer/vulkan/recorder.hpp"
#include "layer/vulkan/trace.hpp"

namespace scoria::core {
namespace {

std::string_view nameOf(const Request& request) {
  switch (request.type) {
    case CL_COMMAND_NDRANGE_KERNEL:
    case CL_COMMAND_TASK: return request.kernel;
    case CL_COMMAND_READ_BUFFER:
    case CL_COMMAND_READ_BUFFER_RECT: return "read buffer";
    case CL_COMMAND_WRITE_BUFFER:
    case CL_COMMAND_WRITE_BUFFER_RECT: return "write buffer";
    case CL_COMMAND_COPY_BUFFER:
    case CL_COMMAND_COPY_BUFFER_RECT: return "copy buffer";
    case CL_COMMAND_FILL_BUFFER: return "fill buffer";
    case CL_COMMAND_MAP_BUFFER: return "map buffer";
    case CL_COMMAND_READ_IMAGE: return "read image";
    case CL_COMMAND_WRITE_IMAGE: return "write image";
    case CL_COMMAND_COPY_IMAGE: return "copy image";
    case CL_COMMAND_FILL_IMAGE: return "fill image";
    case CL_COMMAND_MAP_IMAGE: return "map image";
    case CL_COMMAND_COPY_IMAGE_TO_BUFFER: return "copy image to buffer";
    case CL_COMMAND_COPY_BUFFER_TO_IMAGE: return "copy buffer to image";
    case CL_COMMAND_UNMAP_MEM_OBJECT: return "unmap";
    case CL_COMMAND_MIGRATE_MEM_OBJECTS: return "migrate";
    case CL_COMMAND_ACQUIRE_GL_OBJECTS: return "acquire from GL";
    case CL_COMMAND_RELEASE_GL_OBJECTS: return "release to GL";
    case CL_COMMAND_SVM_MEMCPY: return "copy SVM";
    case CL_COMMAND_SVM_MEMFILL: return "fill SVM";
    case CL_COMMAND_SVM_MAP: return "map SVM";
    case CL_COMMAND_SVM_UNMAP: return "unmap SVM";
    case CL_COMMAND_COMMAND_BUFFER_KHR: return "command buffer";
    default: return "other";
  }
}

}  // namespace

Queue::Command traced(vulkan::Stream& stream, uint32_t track, const Request& request,
                      Queue::Command command) {
  const bool isKernel = request.type == CL_COMMAND_NDRANGE_KERNEL || request.type == CL_COMMAND_TASK ||
                        request.type == CL_COMMAND_COMMAND_BUFFER_KHR;
  const auto event =
      std::make_shared<vulkan::TraceEvent>(vulkan::TraceEvent{.category = isKernel ? "kernel" : "transfer",
                                                              .name = std::string(nameOf(request)),
                                                              .track = track,
                                                              .bytes = request.bytes});
  return [&stream, event, command = std::move(command)] {
    {
      vulkan::Recorder recorder(stream);
      recorder.serialize();
      recorder.timestamp({event, &event->time.start});
    }
    Queue::Recorded recorded = command();
    const bool doneByHost = recorded.ticket == 0;
    {
      vulkan::Recorder recorder(stream);
      recorder.timestamp({event, &event->time.end});
      recorder.hostStep([event] { vulkan::trace(*event); });
      recorded.ticket = recorder.ticket();
    }
    if (doneByHost) stream.flush(recorded.ticket);
    return recorded;
  };
}

}  // namespace scoria::core
