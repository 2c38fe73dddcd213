#include "layer/gl/semaphores.hpp"

#include <algorithm>

#include "layer/base/error.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::gl {

Semaphores::Semaphore* Semaphores::findFree() {
  const auto found = std::ranges::find_if(
      pool_, [&](const Semaphore& semaphore) { return device_.stream().hasRetired(semaphore.freeAt); });
  return found == pool_.end() ? nullptr : &*found;
}

bool Semaphores::work() {
  if (!gl_.has("GL_EXT_semaphore_fd") || !vulkan::ExternalSemaphore::canExport(device_.physical()))
    return false;
  try {
    add();
    return true;
  } catch (const Error&) {
    return false;
  }
}

Semaphores::Semaphore& Semaphores::add() {
  Semaphore semaphore{vulkan::ExternalSemaphore::create(device_),
                      {gl_, gl_.GenSemaphoresEXT, gl_.DeleteSemaphoresEXT}};
  gl_.ImportSemaphoreFdEXT(semaphore.gl, GL_HANDLE_TYPE_OPAQUE_FD_EXT, semaphore.vulkan->exportFile());
  gl_.check("import a semaphore");
  return pool_.emplace_back(std::move(semaphore));
}

}  // namespace scoria::gl
