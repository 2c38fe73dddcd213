#include "layer/core/imported_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "layer/core/image_limits.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::core {
namespace {

using vulkan::Handover;

class ImportLoan final : public Loan {
 public:
  explicit ImportLoan(std::vector<Device*> devices) : devices_(std::move(devices)) {}

  std::span<Device* const> devices() const { return devices_; }
  /// Kernels reach the memory itself whether or not it has been acquired.
  void noteUse(vulkan::Access) override {}

 private:
  const std::vector<Device*> devices_;
};

VkExternalMemoryHandleTypeFlagBits typeOf(cl_external_memory_handle_type_khr type) {
  return type == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR ? VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT
                                                       : vulkan::exportedMemoryType;
}

Ref<Buffer> makeBuffer(Context& context, Memory::Description description, const MemoryImport& source) {
  Device& home = *source.devices.front();
  require(description.size <= home.maxAllocationSize(), CL_INVALID_BUFFER_SIZE,
          "size exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  if (source.type == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR) {
    const off_t length = lseek(source.file, 0, SEEK_END);
    require(length >= 0, CL_INVALID_VALUE, "the handle is not a dma-buf");
    require(std::cmp_less_equal(description.size, length), CL_INVALID_BUFFER_SIZE,
            "the dma-buf is too small");
  }
  const vulkan::MemoryFile file{typeOf(source.type), source.file};
  std::shared_ptr<vulkan::Buffer> storage =
      vulkan::ExternalBuffer::create(home.vulkan(), description.size, &file).buffer;
  Ref<Buffer> buffer = make<Buffer>(context, std::move(description), home, std::move(storage));
  buffer->setLoan(std::make_shared<ImportLoan>(source.devices));
  return buffer;
}

Ref<Image> makeImage(Context& context, Memory::Description description, const Image::Geometry& geometry,
                     const MemoryImport& source) {
  if (source.type == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR) {
    require(description.type == CL_MEM_OBJECT_IMAGE2D && geometry.shape.levels == 1,
            CL_INVALID_IMAGE_DESCRIPTOR, "an image in a dma-buf must be 2D, with one level");
    const Ref<Buffer> rows = makeBuffer(
        context, {.flags = description.flags, .size = description.size, .role = Memory::Role::Backing},
        source);
    return make<Image>(*rows, std::move(description), geometry);
  }
  Device& home = *source.devices.front();
  require(!geometry.format->isDepth() &&
              supportsFormat(home, *geometry.format, description.type, description.flags),
          CL_IMAGE_FORMAT_NOT_SUPPORTED, "the device cannot import an image of this format");
  std::shared_ptr<vulkan::Image> storage =
      vulkan::Image::create(home.vulkan(), {.shape = geometry.shape,
                                            .format = geometry.format,
                                            .exportable = true,
                                            .importedFile = source.file,
                                            .isReadOnly = (description.flags & CL_MEM_READ_ONLY) != 0});
  Ref<Image> image = make<Image>(context, std::move(description), geometry, home, std::move(storage));
  image->setLoan(std::make_shared<ImportLoan>(source.devices));
  return image;
}

template <class Object>
vulkan::Ticket handOver(Object& object, Device& home, Handover direction) {
  const bool acquires = direction == Handover::Acquire;
  // What other devices have of the content is out of date, or else must come back.
  if (acquires) object.discardContent();
  auto& storage = object.storageFor(home, acquires ? vulkan::writing : vulkan::reading);
  return vulkan::handOver(home.vulkan(), storage, direction);
}

}  // namespace

bool canImportMemory(const Device& device, cl_external_memory_handle_type_khr type) {
  return vulkan::ExternalBuffer::canImport(device.physical(), typeOf(type));
}

Ref<Buffer> importBuffer(Context& context, Memory::Description description, const MemoryImport& source) {
  Ref<Buffer> buffer = makeBuffer(context, std::move(description), source);
  close(source.file);
  return buffer;
}

Ref<Image> importImage(Context& context, Memory::Description description, const Image::Geometry& geometry,
                       const MemoryImport& source) {
  Ref<Image> image = makeImage(context, std::move(description), geometry, source);
  close(source.file);
  return image;
}

std::span<Device* const> importingDevices(const Memory& memory) {
  const auto* loan = dynamic_cast<const ImportLoan*>(memory.loan());
  return loan ? loan->devices() : std::span<Device* const>();
}

void enqueueHandover(Queue& queue, const Request& request, std::span<Memory* const> objects,
                     Handover direction) {
  std::vector<Ref<Memory>> roots;
  for (Memory* object : objects) roots.emplace_back(object->root());
  std::ranges::sort(roots, {}, &Ref<Memory>::get);
  roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
  queue.enqueue(request, [&device = queue.device(), roots = std::move(roots), direction] {
    Queue::Recorded recorded;
    for (const Ref<Memory>& root : roots) {
      Device& home = *importingDevices(*root).front();
      const vulkan::Ticket ticket = root->type() == CL_MEM_OBJECT_BUFFER
                                        ? handOver(static_cast<Buffer&>(*root), home, direction)
                                        : handOver(static_cast<Image&>(*root), home, direction);
      if (&home == &device) {
        recorded.ticket = ticket;
      } else {
        // The ticket means nothing to the queue of another device.
        home.vulkan().stream().wait(ticket);
      }
    }
    return recorded;
  });
}

}  // namespace scoria::core
