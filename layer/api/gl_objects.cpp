#include "layer/api/info.hpp"
#include "layer/api/request.hpp"
#include "layer/gl/commands.hpp"
#include "layer/gl/shared_object.hpp"

#include <CL/cl_gl.h>

using namespace scoria;
using namespace scoria::api;
using gl::SharedObject;
using gl::Target;

namespace {

/// `target` is null if the application's is not valid for the call.
core::Ref<core::Memory> share(cl_context handle, cl_mem_flags flags, const Target* target, GLuint name,
                              GLint level = 0) {
  core::Context& context = checked<core::Context>(handle);
  gl::shareGroupOf(context);
  if (flags == 0) flags = CL_MEM_READ_WRITE;
  require(flags == CL_MEM_READ_WRITE || flags == CL_MEM_READ_ONLY || flags == CL_MEM_WRITE_ONLY,
          CL_INVALID_VALUE, "flags must be CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY or CL_MEM_READ_WRITE");
  require(target != nullptr, CL_INVALID_VALUE, "texture_target is not one that this function takes");
  return gl::share(context, flags, {target, name, level});
}

/// Null unless it is a texture's, and makes images of `type` if that is given.
const Target* textureTarget(GLenum name, cl_mem_object_type type = 0) {
  const Target* target = Target::find(name);
  return target && target->isTexture() && (type == 0 || target->memoryType == type) ? target : nullptr;
}

const SharedObject& sharedObject(const core::Memory& memory) {
  const SharedObject* object = SharedObject::of(memory);
  require(object != nullptr, CL_INVALID_GL_OBJECT, "the memory object was not created from an OpenGL object");
  return *object;
}

gl::SharedMemory checkedObjects(const core::Queue& queue, cl_uint count, const cl_mem* handles) {
  require((count == 0) == (handles == nullptr), CL_INVALID_VALUE,
          "mem_objects must be null exactly when num_objects is 0");
  if (count != 0) gl::shareGroupOf(queue.context());
  gl::SharedMemory objects;
  for (cl_mem handle : std::span(handles, count))
    sharedObject(*objects.emplace_back(checkedOperand<core::Memory>(queue, handle)));
  return objects;
}

}  // namespace

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer, cl_int* code) {
  return guarded(code, [&] { return share(context, flags, Target::find(GL_ARRAY_BUFFER), buffer); });
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer,
                                  cl_int* code) {
  return guarded(code, [&] { return share(context, flags, Target::find(GL_RENDERBUFFER), renderbuffer); });
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                             cl_GLuint texture, cl_int* code) {
  return guarded(code, [&] { return share(context, flags, textureTarget(target), texture, level); });
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                               cl_GLuint texture, cl_int* code) {
  return guarded(code, [&] {
    return share(context, flags, textureTarget(target, CL_MEM_OBJECT_IMAGE2D), texture, level);
  });
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                               cl_GLuint texture, cl_int* code) {
  return guarded(code, [&] {
    return share(context, flags, textureTarget(target, CL_MEM_OBJECT_IMAGE3D), texture, level);
  });
}

cl_int clGetGLObjectInfo(cl_mem handle, cl_gl_object_type* type, cl_GLuint* name) {
  return guarded([&] {
    const gl::Origin& origin = sharedObject(checked<core::Memory>(handle)).origin();
    if (type) *type = origin.target->objectType;
    if (name) *name = origin.name;
  });
}

cl_int clGetGLTextureInfo(cl_mem handle, cl_gl_texture_info name, size_t capacity, void* value,
                          size_t* size) {
  return guarded([&] {
    const SharedObject& object = sharedObject(checked<core::Memory>(handle));
    require(object.origin().target->isTexture(), CL_INVALID_GL_OBJECT, "the OpenGL object is not a texture");
    require(value || size, CL_INVALID_VALUE, "nothing is asked for");
    const InfoReply reply(capacity, value, size);
    switch (name) {
      case CL_GL_TEXTURE_TARGET: return reply.value<GLenum>(object.origin().target->name);
      case CL_GL_MIPMAP_LEVEL: return reply.value<GLint>(object.origin().level);
      case CL_GL_NUM_SAMPLES: return reply.value<GLsizei>(static_cast<GLsizei>(object.samples()));
      default: InfoReply::unknown();
    }
  });
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue handle, cl_uint count, const cl_mem* objects,
                                 cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    core::Queue& queue = checked<core::Queue>(handle);
    gl::SharedMemory memory = checkedObjects(queue, count, objects);
    gl::enqueueAcquire(queue, checkedRequest(queue, CL_COMMAND_ACQUIRE_GL_OBJECTS, waitCount, waits, event),
                       std::move(memory));
  });
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue handle, cl_uint count, const cl_mem* objects,
                                 cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    core::Queue& queue = checked<core::Queue>(handle);
    gl::SharedMemory memory = checkedObjects(queue, count, objects);
    gl::enqueueRelease(queue, checkedRequest(queue, CL_COMMAND_RELEASE_GL_OBJECTS, waitCount, waits, event),
                       std::move(memory));
  });
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int* code) {
  return guarded(code, [&] { return gl::createFenceEvent(checked<core::Context>(context), sync); });
}
