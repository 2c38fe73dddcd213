#include "layer/gl/semaphores.hpp"

#include <algorithm>

#include "layer/base/error.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::gl {

Semaphores::Pair* Semaphores::findFree() {
  const auto found = std::ranges::find_if(
      pairs_, [&](const Pair& pair) { return device_.stream().hasRetired(pair.freeAt); });
  return found == pairs_.end() ? nullptr : &*found;
}

bool Semaphores::work() {
  if (!gl_.has("GL_EXT_semaphore_fd") || !vulkan::exportsSemaphores(device_.physical())) return false;
  try {
    add();
    return true;
  } catch (const Error&) {
    return false;
  }
}

Semaphores::Pair& Semaphores::add() { return pairs_.emplace_back(Pair{create(), create()}); }

Semaphores::Semaphore Semaphores::create() const {
  Semaphore semaphore{vulkan::ExportableSemaphore::create(device_),
                      {gl_, gl_.GenSemaphoresEXT, gl_.DeleteSemaphoresEXT}};
  gl_.ImportSemaphoreFdEXT(semaphore.gl, GL_HANDLE_TYPE_OPAQUE_FD_EXT, semaphore.vulkan->exportFile());
  gl_.check("import a semaphore");
  return semaphore;
}

}  // namespace scoria::gl
