#include "layer/core/context.hpp"

#include "layer/core/compilers.hpp"

namespace scoria::core {

Context::Context(std::vector<Device*> devices, std::vector<cl_context_properties> properties,
                 ErrorCallback callback)
    : devices_(std::move(devices)), properties_(std::move(properties)), errorCallback_(callback) {
  // The compiler starts in its own process while this one opens the devices.
  warmUpCompiler();
  for (Device* device : devices_) device->open();
}

Context::~Context() {
  for (auto callback = destructorCallbacks_.rbegin(); callback != destructorCallbacks_.rend(); ++callback) {
    callback->function(handle(), callback->userData);
  }
}

void Context::notify(const char* message) const {
  if (errorCallback_.function) errorCallback_.function(message, nullptr, 0, errorCallback_.userData);
}

void Context::addDestructorCallback(DestructorCallback callback) {
  const std::lock_guard lock(mutex_);
  destructorCallbacks_.push_back(callback);
}

}  // namespace scoria::core
