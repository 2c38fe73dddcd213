#pragma once

// Buffers and images that lie in memory which another API has exported.

#include <span>
#include <vector>

#include "layer/core/image.hpp"
#include "layer/core/queue.hpp"
#include "layer/vulkan/external.hpp"

namespace scoria::core {

/// The memory is imported on the first of the devices. Its content moves to the others as any buffer's does.
struct MemoryImport {
  cl_external_memory_handle_type_khr type;
  int file;  ///< Closed by an import that succeeds.
  std::vector<Device*> devices;
};

bool canImportMemory(const Device& device, cl_external_memory_handle_type_khr type);

Ref<Buffer> importBuffer(Context& context, Memory::Description description, const MemoryImport& source);
/// An opaque file holds an optimally tiled Vulkan image, and a dma-buf the rows of a 2D image.
Ref<Image> importImage(Context& context, Memory::Description description, const Image::Geometry& geometry,
                       const MemoryImport& source);

/// The devices that a memory object was imported for; none unless it or its parent is imported.
std::span<Device* const> importingDevices(const Memory& memory);

/// Takes imported objects from the other API, or gives them back.
void enqueueHandover(Queue& queue, const Request& request, std::span<Memory* const> objects,
                     vulkan::Handover direction);

}  // namespace scoria::core
