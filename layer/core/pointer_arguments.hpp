#pragma once

// What a launch cannot assume of arguments that point anywhere.

#include "layer/core/kernel.hpp"

namespace scoria::core {

/// Whether an argument points into no buffer that the context knows the address of, and so into any.
inline bool isStray(const Kernel::Binding& binding) { return binding.pointer != 0 && !binding.buffer; }

inline bool isUnaligned(const Kernel::Binding& binding) {
  const uint64_t place = binding.buffer && binding.pointer == 0 ? binding.buffer->origin() : binding.pointer;
  return place % Device::bufferAlignment != 0;
}

/// What a launch may do to any memory at all.
inline vulkan::Access untrackedAccess(const Kernel& kernel, const translator::Reflection& reflection) {
  vulkan::Access access = reflection.untrackedAccess;
  for (size_t index = 0; index < kernel.bindings().size(); ++index) {
    if (isStray(kernel.bindings()[index])) access |= reflection.argumentAccess[index];
  }
  return access;
}

}  // namespace scoria::core
