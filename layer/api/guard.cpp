#include "layer/api/guard.hpp"

#include <cstdio>
#include <new>

#include "layer/base/log.hpp"
#include "layer/core/context.hpp"

namespace scoria::api {
namespace {

const char* nameOf(core::ObjectKind kind) {
  switch (kind) {
    case core::ObjectKind::Platform: return "platform";
    case core::ObjectKind::Device: return "device";
    case core::ObjectKind::Context: return "context";
    case core::ObjectKind::Queue: return "command queue";
    case core::ObjectKind::Memory: return "memory object";
    case core::ObjectKind::Sampler: return "sampler";
    case core::ObjectKind::Program: return "program";
    case core::ObjectKind::Kernel: return "kernel";
    case core::ObjectKind::Event: return "event";
    case core::ObjectKind::CommandBuffer: return "command buffer";
    case core::ObjectKind::RecordedLaunch: return "mutable command";
    case core::ObjectKind::Semaphore: return "semaphore";
    case core::ObjectKind::Destroyed: break;
  }
  return "object";
}

std::pair<cl_int, const char*> describeCurrentException() {
  try {
    throw;
  } catch (const Error& error) {
    return {error.code(), error.what()};
  } catch (const std::bad_alloc&) {
    return {CL_OUT_OF_HOST_MEMORY, "out of host memory"};
  } catch (const std::exception& error) {
    return {CL_OUT_OF_RESOURCES, error.what()};
  } catch (...) {
    return {CL_OUT_OF_RESOURCES, "a callback threw an exception"};
  }
}

}  // namespace

cl_int Call::reportFailure(const char* entryPoint) const noexcept {
  const auto [code, sentence] = describeCurrentException();
  char message[2048];  // Not a string: memory may have run out.
  std::snprintf(message, sizeof message, "%s returns %d: %s", entryPoint, code, sentence);
  log(LogLevel::Error, message);
  if (const core::Context* context = subject_ ? subject_->owningContext() : nullptr) context->notify(message);
  return code;
}

bool runsAfterFork(std::string_view entryPoint) {
  if (entryPoint.starts_with("clRetain") || entryPoint.starts_with("clRelease")) return false;
  require(entryPoint.starts_with("clGetPlatform") || entryPoint == "clGetDeviceIDs" ||
              entryPoint == "clGetDeviceInfo",
          CL_OUT_OF_RESOURCES, inheritedDeviceSentence);
  return true;
}

void failOnHandle(cl_int kind, cl_int code) {
  fail(code, std::string("the handle is not a live ") + nameOf(static_cast<core::ObjectKind>(kind)));
}

}  // namespace scoria::api
