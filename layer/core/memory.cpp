#include "layer/core/memory.hpp"

#include "layer/core/worker.hpp"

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

void Memory::prepareForRelease() {
  if (context().compiles().isZero() || referenceCount() != 1) return;
  for (Memory* memory = this; memory; memory = memory->parent()) {
    std::unique_lock lock(memory->callbackMutex_);
    if (!memory->hasDestructorCallbacks()) continue;
    lock.unlock();
    return awaitWorkers(context().compiles());
  }
}

}  // namespace scoria::core
