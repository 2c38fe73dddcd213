#include "layer/core/image.hpp"

#include <algorithm>

#include "layer/core/image_limits.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/image_pool.hpp"
#include "layer/vulkan/image_transfers.hpp"
#include "layer/vulkan/physical_device.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::core {
namespace {

using HostUse = vulkan::Transfers::HostUse;
using vulkan::ImageTransfers;

}  // namespace

Image::Image(Context& context, Description description, const Geometry& geometry, const void* content)
    : Memory(context, std::move(description)), geometry_(geometry) {
  Device& device = home();
  Replica& replica = replicaOn(device);
  if (!content) return;
  ImageTransfers(device.vulkan())
      .upload(content, layout(), *replica.storage, shape().box(), HostUse::UntilReturn);
  replica.current = true;
}

Image::Image(Memory& parent, Description description, const Geometry& geometry)
    : Memory(parent.context(), std::move(description), &parent), geometry_(geometry) {
  if (parent.type() == CL_MEM_OBJECT_BUFFER) {
    buffer_ = &static_cast<Buffer&>(parent);
    if (type() == CL_MEM_OBJECT_IMAGE2D) context().hasMirrors() = true;
  } else {
    const auto& image = static_cast<Image&>(parent);
    buffer_ = image.buffer_;
    replicas_ = image.replicas_;
  }
  replicaOn(home());
}

Image::Image(Context& context, Description description, const Geometry& geometry, Device& device,
             std::shared_ptr<vulkan::Image> storage)
    : Memory(context, std::move(description)), geometry_(geometry) {
  replicas_->byDevice[context.indexOf(device)] = {.storage = std::move(storage), .current = true};
}

Image::~Image() {
  // Commands do not keep an image alive, so only the callbacks could tell that it goes before they have
  // finished.
  if (!hasDestructorCallbacks()) return;
  for (const Device* device : context().devices()) {
    vulkan::Stream& stream = device->vulkan().stream();
    stream.tryWait(stream.last());
  }
}

/// An image starts on the first device that can hold it, so that a lack of memory shows at once. OpenCL
/// bounds only buffers by the largest allocation, and Vulkan refuses an image that is too large for it.
Device& Image::home() const {
  const auto found = std::ranges::find_if(context().devices(), [&](const Device* device) {
    return supportsFormat(*device, format(), type(), flags()) &&
           ImageLimits(*device).allow(type(), shape()) &&
           shape().box().extent(format().texelBytes).bytes() <= device->physical().memoryBytes;
  });
  require(found != context().devices().end(), CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the image is larger than CL_DEVICE_GLOBAL_MEM_SIZE");
  return **found;
}

Image::Replica& Image::replicaOn(Device& device) {
  Replica& replica = replicas_->byDevice[context().indexOf(device)];
  const auto exists = [&] { return replica.storage || replica.texels; };
  if (const std::lock_guard lock(replicas_->mutex); exists()) return replica;
  // Without the lock, which a command buffer takes while it holds the stream's.
  Replica made;
  require(ImageLimits(device).allow(type(), shape()), CL_INVALID_IMAGE_SIZE,
          "the image is too large for the queue's device");
  require(supportsFormat(device, format(), type(), flags()), CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "the queue's device does not support the image's format");
  if (type() == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    made.texels =
        vulkan::TexelBuffer::create(device.vulkan(), buffer_->storageFor(device, {}).shared_from_this(),
                                    buffer_->origin(), size(), format());
  } else {
    made.storage = device.vulkan().imagePool().take(shape(), *replicas_->format);
  }
  const std::lock_guard lock(replicas_->mutex);
  if (exists()) return replica;
  replica.storage = std::move(made.storage);
  replica.texels = std::move(made.texels);
  return replica;
}

Layout Image::layoutOf(const Box& box) const {
  Layout result = layout();
  result.offset = result.at(uint64_t{box.origin[0]} * format().texelBytes, box.origin[1], box.origin[2]);
  return result;
}

vulkan::Descriptor Image::descriptor(Device& device, ImageView kind, uint32_t level) {
  const Replica& replica = replicaOn(device);
  if (replica.texels) return {.texels = replica.texels->handle()};
  return {.image = replica.storage->view(format(), kind, level)};
}

vulkan::Use Image::acquire(Device& device, vulkan::Access access) {
  if (type() == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    return {&buffer_->storageFor(device, access), access, buffer_->origin(), buffer_->origin() + size()};
  }
  return {buffer_ ? &mirrorFor(device) : &storageFor(device, access), access};
}

vulkan::Image& Image::mirrorFor(Device& device) {
  Replica& replica = replicaOn(device);
  const std::lock_guard lock(replicas_->mutex);
  const uint64_t version = buffer_->version();
  if (!replica.current || replica.mirroredVersion != version) {
    const Layout source{buffer_->origin(), layout().rowPitch, layout().slicePitch};
    ImageTransfers(device.vulkan())
        .copy(buffer_->storageFor(device, vulkan::reading), source, *replica.storage, shape().box());
    replica.current = true;
    replica.mirroredVersion = version;
  }
  return *replica.storage;
}

vulkan::Ticket Image::publish(Device& device) {
  if (!buffer_) return 0;
  if (type() == CL_MEM_OBJECT_IMAGE1D_BUFFER) return buffer_->publish(device);
  Replica& replica = replicaOn(device);
  const std::lock_guard lock(replicas_->mutex);
  const Layout destination{buffer_->origin(), layout().rowPitch, layout().slicePitch};
  const vulkan::Ticket ticket =
      ImageTransfers(device.vulkan())
          .copy(*replica.storage, shape().box(), buffer_->storageFor(device, vulkan::writing), destination);
  replica.mirroredVersion = buffer_->version();
  return ticket;
}

vulkan::Image& Image::storageFor(Device& device, vulkan::Access access) {
  noteUse(access);
  Replica& replica = replicaOn(device);
  if (replicas_->byDevice.size() > 1 && access.any()) {
    if (!replica.current) refresh(device, replica);
    for (Replica& other : replicas_->byDevice)
      other.current = &other == &replica || (other.current && !access.writes);
  }
  return *replica.storage;
}

void Image::refresh(Device& device, Replica& replica) {
  std::vector<Replica>& replicas = replicas_->byDevice;
  const auto source = std::ranges::find_if(replicas, &Replica::current);
  if (source == replicas.end()) return;
  vulkan::Device& from = context().devices()[source - replicas.begin()]->vulkan();
  const uint32_t texelBytes = replica.storage->texelBytes();
  const std::shared_ptr<std::byte> host =
      from.transfers().hostMemory().allocate(shape().box().extent(texelBytes).bytes());
  for (uint32_t level = 0; level < shape().levels; ++level) {
    const Box box = shape().box(level);
    const Layout packed = Layout::packed(box.extent(texelBytes));
    ImageTransfers(from).download(*source->storage, box, host.get(), packed, HostUse::UntilReturn);
    ImageTransfers(device.vulkan()).upload(host.get(), packed, *replica.storage, box, HostUse::UntilReturn);
  }
}

void Image::discardContent() {
  if (replicas_->byDevice.size() < 2) return;
  for (Replica& replica : replicas_->byDevice) replica.current = false;
}

Image::Mapping Image::addMapping(Device& device, const Box& box, cl_map_flags flags) {
  Mapping mapping{.box = box, .flags = flags};
  if (hostPointer()) {
    mapping.layout = layoutOf(box);
    mapping.pointer = static_cast<std::byte*>(hostPointer()) + std::exchange(mapping.layout.offset, 0);
  } else {
    const vulkan::Extent extent = box.extent(format().texelBytes);
    mapping.layout = Layout::packed(extent);
    mapping.memory = device.vulkan().transfers().hostMemory().allocate(extent.bytes());
    mapping.pointer = mapping.memory.get();
  }
  mappings_.add(mapping);
  return mapping;
}

}  // namespace scoria::core
