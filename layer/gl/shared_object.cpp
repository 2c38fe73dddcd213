#include "layer/gl/shared_object.hpp"

#include <fmt/format.h>

#include "layer/base/log.hpp"
#include "layer/core/image.hpp"
#include "layer/core/image_limits.hpp"

namespace scoria::gl {
namespace {

void requireRoom(const core::Device& device, const Origin& origin, const Source& source) {
  uint64_t bytes = source.bytes;
  if (source.format) {
    const cl_mem_object_type type = origin.target->memoryType;
    const vulkan::ImageShape& shape = source.shape;
    bytes = shape.box().extent(source.format->texelBytes).bytes();
    require(core::ImageLimits(device).allow(type, shape), CL_OUT_OF_RESOURCES,
            "the OpenGL object is larger than the device's images can be");
    const bool supported = source.format->isDepth()
                               ? shape.dimensions == 2
                               : core::supportsFormat(device, *source.format, type, CL_MEM_READ_ONLY);
    require(supported, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the device has no images of this type and format");
  }
  require(bytes <= device.maxAllocationSize(), CL_OUT_OF_RESOURCES,
          "the OpenGL object is larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE");
}

core::Ref<core::Memory> imageOver(core::Memory& buffer, const Source& source) {
  const vulkan::Extent extent{buffer.size()};
  return core::make<core::Image>(
      buffer, core::Memory::Description{CL_MEM_OBJECT_IMAGE1D_BUFFER, buffer.flags(), buffer.size()},
      core::Image::Geometry{source.format, source.shape, vulkan::Layout::packed(extent)});
}

}  // namespace

Source SharedObject::inspectAgain(const Functions& gl) const {
  try {
    if (const Source source = inspect(gl, origin_); source.matches(source_) && !twin_->outlivedSource())
      return source;
  } catch (const Error&) {
    // Whatever is wrong now, it was not when the object was shared.
  }
  fail(CL_INVALID_GL_OBJECT,
       fmt::format("OpenGL {} has been deleted or redefined since it was shared", origin_.text()));
}

void SharedObject::noteUse(vulkan::Access access) {
  if (!acquired_)
    fail(CL_INVALID_OPERATION,
         fmt::format("OpenGL {} is used without clEnqueueAcquireGLObjects", origin_.text()));
  if (access.writes) written_ = true;
}

ShareGroup& shareGroupOf(const core::Context& context) {
  auto* group = dynamic_cast<ShareGroup*>(context.sharing());
  require(group != nullptr, CL_INVALID_CONTEXT, "the context was not created from an OpenGL context");
  return *group;
}

core::Ref<core::Memory> share(core::Context& context, cl_mem_flags flags, const Origin& origin) {
  ShareGroup& group = shareGroupOf(context);
  // Another context is sure to see an object's state only once the commands that set it are complete.
  group.finishCaller();
  Source source;
  group.run([&] { source = inspect(group.gl(), origin); });
  require(source.complete, CL_INVALID_GL_OBJECT,
          "the texture is incomplete: it lacks faces, or its filters need mipmaps that it lacks or do not "
          "suit integers");
  requireRoom(group.device(), origin, source);

  const bool isBuffer = source.buffer != 0;
  auto [memory, twin] = isBuffer ? createBufferTwin(context, group, flags, source)
                                 : createImageTwin(context, group, flags, origin, source);
  log(LogLevel::Info,
      fmt::format("GL sharing: {} {}", origin.text(),
                  twin->imported() ? "goes through external memory"
                                   : "is copied through the host, since " + twin->obstacle()));
  // A kernel may write a buffer through a pointer that it has loaded, which no use announces.
  const bool alwaysWritten = isBuffer && flags != CL_MEM_READ_ONLY;
  memory->setLoan(std::make_shared<SharedObject>(origin, source, alwaysWritten, std::move(twin)));
  return isBuffer && source.format ? imageOver(*memory, source) : memory;
}

}  // namespace scoria::gl
