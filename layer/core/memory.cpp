#include "layer/core/memory.hpp"

namespace scoria::core {

Memory::Memory(Context& context, Description description, Memory* parent, size_t origin)
    : context_(context), parent_(parent), origin_(origin), description_(std::move(description)) {}

Memory::~Memory() {
  for (auto callback = destructorCallbacks_.rbegin(); callback != destructorCallbacks_.rend(); ++callback) {
    callback->function(handle(), callback->userData);
  }
}

void Memory::addDestructorCallback(DestructorCallback callback) {
  const std::lock_guard lock(callbackMutex_);
  destructorCallbacks_.push_back(callback);
}

}  // namespace scoria::core
