#pragma once

#include <list>

#include "layer/gl/functions.hpp"
#include "layer/vulkan/external_semaphore.hpp"
#include "layer/vulkan/hazards.hpp"

namespace scoria::gl {

/// Binary semaphores that both APIs know. One may be signalled only after its last wait has run, so each
/// hand-over takes one that is free.
class Semaphores {
 public:
  struct Semaphore {
    std::shared_ptr<vulkan::ExternalSemaphore> vulkan;
    Name gl;
    vulkan::Ticket freeAt = 0;  ///< The last batch that uses it.
  };

  Semaphores(const Functions& gl, vulkan::Device& device) : gl_(gl), device_(device) {}

  /// Null if none is free.
  Semaphore* findFree();

  // These need the companion current.
  /// Whether an import succeeds. Some drivers list the extension and import nothing.
  bool work();
  Semaphore& add();

 private:
  const Functions& gl_;
  vulkan::Device& device_;
  std::list<Semaphore> pool_;
};

}  // namespace scoria::gl
