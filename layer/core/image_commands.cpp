#include "layer/core/image_commands.hpp"

#include "layer/core/buffer_commands.hpp"
#include "layer/core/host_commands.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/image_transfers.hpp"

namespace scoria::core {
namespace {

using Recorded = Queue::Recorded;
using vulkan::ImageTransfers;
using vulkan::reading;
using vulkan::writing;

vulkan::Extent extentOf(const Image& image, const Box& box) { return box.extent(image.format().texelBytes); }

/// The storage of an image of which a box is about to be overwritten.
vulkan::Image& storageToWrite(Image& image, Device& device, const Box& box) {
  if (image.shape().levels == 1 && box.size == image.shape().box().size) image.discardContent();
  return image.storageFor(device, writing);
}

bool overlap(const Box& one, const Box& other) {
  for (size_t axis = 0; axis < 3; ++axis) {
    if (one.origin[axis] >= other.origin[axis] + other.size[axis] ||
        other.origin[axis] >= one.origin[axis] + one.size[axis])
      return false;
  }
  return one.level == other.level;
}

/// Where a box lies in the image's buffer, for a copy to or from `other`, in which rows may be layers.
Layout layoutAgainst(const Image& image, const Box& box, const Box& other) {
  Layout layout = image.layoutOf(box);
  if (box.size != other.size) std::swap(layout.rowPitch, layout.slicePitch);
  return layout;
}

/// Fills the first row of a box in the image's buffer, and copies it to the others.
vulkan::Ticket fillBuffer(Image& image, Device& device, const Box& box, std::span<const std::byte> texel) {
  vulkan::Copier& copier = device.vulkan().transfers().copier();
  vulkan::Buffer& storage = image.buffer()->storageFor(device, writing);
  const auto [width, rows, slices] = extentOf(image, box);
  const uint64_t first = image.buffer()->origin() + image.layoutOf(box).offset;
  const uint64_t pitch = image.layout().rowPitch;
  const vulkan::Ticket ticket = copier.fill(storage, first, width, texel);
  return rows == 1 ? ticket
                   : copier.copy(storage, storage, {{width, rows - 1}, {first}, {first + pitch, pitch}});
}

}  // namespace

void enqueueRead(Queue& queue, const Request& request, Image& image, const Box& box, void* host,
                 const Layout& layout, const std::shared_ptr<std::byte>& owner) {
  const Region region{extentOf(image, box), image.layoutOf(box), layout};
  if (image.buffer()) return enqueueRead(queue, request, *image.buffer(), host, region, owner);
  enqueueDownload(queue, request, host, region, owner,
                  [&device = queue.device(), image = Ref(image), box, host, layout](HostUse use) {
                    return ImageTransfers(device.vulkan())
                        .download(image->storageFor(device, reading), box, host, layout, use);
                  });
}

void enqueueWrite(Queue& queue, const Request& request, const void* host, const Layout& layout, Image& image,
                  const Box& box, std::shared_ptr<std::byte> owner) {
  const Region region{extentOf(image, box), layout, image.layoutOf(box)};
  if (image.buffer()) return enqueueWrite(queue, request, host, *image.buffer(), region, std::move(owner));
  enqueueUpload(queue, request, region, std::move(owner),
                [&device = queue.device(), image = Ref(image), box, host, layout](HostUse use) {
                  return ImageTransfers(device.vulkan())
                      .upload(host, layout, storageToWrite(*image, device, box), box, use);
                });
}

void enqueueCopy(Queue& queue, const Request& request, Image& source, const Box& from, Image& destination,
                 const Box& to) {
  if (source.buffer())
    return enqueueCopy(queue, request, *source.buffer(), layoutAgainst(source, from, to), destination, to);
  if (destination.buffer())
    return enqueueCopy(queue, request, source, from, *destination.buffer(),
                       layoutAgainst(destination, to, from));
  require(!source.sharesStorage(destination) || !overlap(from, to), CL_MEM_COPY_OVERLAP,
          "the source and the destination overlap");
  queue.enqueue(
      request, [&device = queue.device(), source = Ref(source), from, destination = Ref(destination), to] {
        vulkan::Image& read = source->storageFor(device, reading);
        return Recorded{
            ImageTransfers(device.vulkan()).copy(read, from, storageToWrite(*destination, device, to), to)};
      });
}

void enqueueCopy(Queue& queue, const Request& request, Image& image, const Box& box, Buffer& buffer,
                 Layout layout) {
  if (image.buffer())
    return enqueueCopy(queue, request, *image.buffer(), buffer,
                       {extentOf(image, box), image.layoutOf(box), layout});
  layout.offset += buffer.origin();
  queue.enqueue(request, [&device = queue.device(), image = Ref(image), box, buffer = Ref(buffer), layout] {
    return Recorded{
        ImageTransfers(device.vulkan())
            .copy(image->storageFor(device, reading), box, buffer->storageFor(device, writing), layout)};
  });
}

void enqueueCopy(Queue& queue, const Request& request, Buffer& buffer, Layout layout, Image& image,
                 const Box& box) {
  if (image.buffer())
    return enqueueCopy(queue, request, buffer, *image.buffer(),
                       {extentOf(image, box), layout, image.layoutOf(box)});
  layout.offset += buffer.origin();
  queue.enqueue(request, [&device = queue.device(), buffer = Ref(buffer), layout, image = Ref(image), box] {
    return Recorded{
        ImageTransfers(device.vulkan())
            .copy(buffer->storageFor(device, reading), layout, storageToWrite(*image, device, box), box)};
  });
}

void enqueueFill(Queue& queue, const Request& request, Image& image, const Box& box,
                 const formats::Texel& texel) {
  queue.enqueue(request, [&device = queue.device(), image = Ref(image), box, texel] {
    const std::span<const std::byte> bytes = std::span(texel).first(image->format().texelBytes);
    if (image->buffer()) return Recorded{fillBuffer(*image, device, box, bytes)};
    return Recorded{ImageTransfers(device.vulkan()).fill(storageToWrite(*image, device, box), box, bytes)};
  });
}

Image::Mapping enqueueMap(Queue& queue, const Request& request, Image& image, const Box& box,
                          cl_map_flags flags) {
  Image::Mapping mapping = image.addMapping(queue.device(), box, flags);
  try {
    if (flags == CL_MAP_WRITE_INVALIDATE_REGION) {
      enqueueNothing(queue, request);
    } else {
      enqueueRead(queue, request, image, box, mapping.pointer, mapping.layout, mapping.memory);
    }
  } catch (...) {
    image.removeMapping(mapping.pointer);
    throw;
  }
  return mapping;
}

void enqueueUnmap(Queue& queue, const Request& request, Image& image, const void* pointer) {
  image.unmap(pointer, [&](const Image::Mapping& mapping) {
    if (mapping.flags != CL_MAP_READ)
      return enqueueWrite(queue, request, pointer, mapping.layout, image, mapping.box, mapping.memory);
    // Earlier commands may have yet to read the mapped memory.
    queue.enqueue(request, [image = Ref(image), owner = mapping.memory] { return Recorded{}; });
  });
}

}  // namespace scoria::core
