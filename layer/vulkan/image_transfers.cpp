#include "layer/vulkan/image_transfers.hpp"

#include <utility>

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/recorder.hpp"

namespace scoria::vulkan {
namespace {

/// Bounds the memory that a transfer takes besides its two ends.
constexpr uint64_t mostRelayBytes = 64 << 20;

/// Part of a box, on its way through a buffer in which it is packed.
struct Piece {
  Buffer& relay;
  Texels offset;  ///< From the origin of the whole.
  Texels size;
  Extent extent;

  Layout packed() const { return Layout::packed(extent); }
  /// With rows and slices exchanged. If there is only one of either, the bytes lie the same.
  Piece transposed() const {
    return {relay,
            {offset[0], offset[2], offset[1]},
            {size[0], size[2], size[1]},
            {extent.width, extent.slices, extent.rows}};
  }
  Box within(const Box& whole) const {
    return {{whole.origin[0] + offset[0], whole.origin[1] + offset[1], whole.origin[2] + offset[2]},
            size,
            whole.level};
  }
  Layout within(Layout whole) const {
    whole.offset = whole.at(offset[0] * (extent.width / size[0]), offset[1], offset[2]);
    return whole;
  }
};

/// Calls `move` for each piece of a box, the largest first, and gives the ticket that the last call gave.
template <class Move>
Ticket relayPieces(Device& device, const Box& box, uint32_t texelBytes, Move move) {
  const Extent whole = box.extent(texelBytes);
  const Layout packed = Layout::packed(whole);
  const Pieces pieces({whole, packed, packed}, mostRelayBytes);
  const std::shared_ptr<Buffer> relay = device.createBuffer(pieces[0].extent.bytes());
  const auto texels = [&](uint64_t bytes, uint64_t rows, uint64_t slices) {
    return Texels{static_cast<uint32_t>(bytes / texelBytes), static_cast<uint32_t>(rows),
                  static_cast<uint32_t>(slices)};
  };
  Ticket ticket = 0;
  for (uint64_t index = 0; index < pieces.size(); ++index) {
    const auto [extent, place, unused] = pieces[index];
    const uint64_t row = place.offset / packed.rowPitch;
    ticket = move(Piece{*relay, texels(place.offset % packed.rowPitch, row % whole.rows, row / whole.rows),
                        texels(extent.width, extent.rows, extent.slices), extent});
  }
  return ticket;
}

/// The same layout, with pitches that do not matter made packed.
Layout tidied(Layout layout, const Extent& extent) {
  if (extent.rows == 1) layout.rowPitch = extent.slices == 1 ? extent.width : layout.slicePitch;
  if (extent.slices == 1) layout.slicePitch = layout.rowPitch * extent.rows;
  return layout;
}

bool isInWholeTexels(const Layout& given, const Box& box, uint32_t texelBytes) {
  const Layout layout = tidied(given, box.extent(texelBytes));
  return (layout.offset | layout.rowPitch) % texelBytes == 0 && layout.rowPitch <= INT32_MAX &&
         layout.slicePitch % layout.rowPitch == 0;
}

/// A box in Vulkan's terms, where layers are apart from z.
struct Subresource {
  VkImageSubresourceLayers layers;
  VkOffset3D offset;
  VkExtent3D extent;

  Subresource(const Image& image, const Box& box)
      : layers{VK_IMAGE_ASPECT_COLOR_BIT, box.level, 0, 1},
        offset{static_cast<int32_t>(box.origin[0]), static_cast<int32_t>(box.origin[1]),
               static_cast<int32_t>(box.origin[2])},
        extent{box.size[0], box.size[1], box.size[2]} {
    if (image.shape().dimensions == 3) return;
    layers.baseArrayLayer = std::exchange(offset.z, 0);
    layers.layerCount = std::exchange(extent.depth, 1);
  }
};

}  // namespace

Ticket ImageTransfers::upload(const void* host, const Layout& layout, Image& image, const Box& box,
                              HostUse use) const {
  if (image.hostBytes()) {
    const auto* const bytes = static_cast<const std::byte*>(host);
    const Region region{box.extent(image.texelBytes()), layout, image.hostLayout(box)};
    if (device_.transfers().tryInPlace(bytes, image.hostBytes(), region, spanOf(bytes, layout, region.extent),
                                       image.busyUntil(writing)))
      return 0;
  }
  return relayPieces(device_, box, image.texelBytes(), [&](const Piece& piece) {
    device_.transfers().upload(host, piece.relay, {piece.extent, piece.within(layout), piece.packed()}, use);
    return copyDirectly(image, piece.within(box), writing, piece.relay, piece.packed());
  });
}

Ticket ImageTransfers::download(Image& image, const Box& box, void* host, const Layout& layout,
                                HostUse use) const {
  if (image.hostBytes()) {
    auto* const bytes = static_cast<std::byte*>(host);
    const Region region{box.extent(image.texelBytes()), image.hostLayout(box), layout};
    if (device_.transfers().tryInPlace(image.hostBytes(), bytes, region, spanOf(bytes, layout, region.extent),
                                       image.busyUntil(reading)))
      return 0;
  }
  return relayPieces(device_, box, image.texelBytes(), [&](const Piece& piece) {
    const Ticket ticket = copyDirectly(image, piece.within(box), reading, piece.relay, piece.packed());
    const Region region{piece.extent, piece.packed(), piece.within(layout)};
    return std::max(ticket, device_.transfers().download(piece.relay, host, region, use));
  });
}

Ticket ImageTransfers::copy(Buffer& buffer, const Layout& layout, Image& image, const Box& box) const {
  if (isInWholeTexels(layout, box, image.texelBytes()))
    return copyDirectly(image, box, writing, buffer, layout);
  return relayPieces(device_, box, image.texelBytes(), [&](const Piece& piece) {
    device_.transfers().copier().copy(buffer, piece.relay,
                                      {piece.extent, piece.within(layout), piece.packed()});
    return copyDirectly(image, piece.within(box), writing, piece.relay, piece.packed());
  });
}

Ticket ImageTransfers::copy(Image& image, const Box& box, Buffer& buffer, const Layout& layout) const {
  if (isInWholeTexels(layout, box, image.texelBytes()))
    return copyDirectly(image, box, reading, buffer, layout);
  return relayPieces(device_, box, image.texelBytes(), [&](const Piece& piece) {
    copyDirectly(image, piece.within(box), reading, piece.relay, piece.packed());
    return device_.transfers().copier().copy(piece.relay, buffer,
                                             {piece.extent, piece.packed(), piece.within(layout)});
  });
}

Ticket ImageTransfers::copy(Image& source, const Box& from, Image& destination, const Box& to) const {
  if (source.shape().dimensions != destination.shape().dimensions) {
    return relayPieces(device_, from, source.texelBytes(), [&](const Piece& piece) {
      copyDirectly(source, piece.within(from), reading, piece.relay, piece.packed());
      const Piece turned = from.size == to.size ? piece : piece.transposed();
      return copyDirectly(destination, turned.within(to), writing, piece.relay, turned.packed());
    });
  }
  const Subresource out(source, from);
  const Subresource in(destination, to);
  const VkImageCopy region{out.layers, out.offset, in.layers, in.offset, out.extent};
  const Use uses[] = {source.use(from, reading), destination.use(to, writing)};
  Recorder recorder(device_.stream());
  device_.calls().vkCmdCopyImage(recorder.transfer(uses, from.extent(source.texelBytes()).bytes()),
                                 source.handle(), VK_IMAGE_LAYOUT_GENERAL, destination.handle(),
                                 VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  return recorder.ticket();
}

Ticket ImageTransfers::fill(Image& image, const Box& box, std::span<const std::byte> texel) const {
  return relayPieces(device_, box, image.texelBytes(), [&](const Piece& piece) {
    if (piece.offset == Texels{})
      device_.transfers().copier().fill(piece.relay, 0, piece.extent.bytes(), texel);
    return copyDirectly(image, piece.within(box), writing, piece.relay, piece.packed());
  });
}

Ticket ImageTransfers::copyDirectly(Image& image, const Box& box, Access imageAccess, Buffer& buffer,
                                    const Layout& given) const {
  const Extent extent = box.extent(image.texelBytes());
  const Layout layout = tidied(given, extent);
  const Subresource part(image, box);
  const VkBufferImageCopy region{layout.offset,
                                 static_cast<uint32_t>(layout.rowPitch / image.texelBytes()),
                                 static_cast<uint32_t>(layout.slicePitch / layout.rowPitch),
                                 part.layers,
                                 part.offset,
                                 part.extent};
  const Use uses[] = {image.use(box, imageAccess),
                      {&buffer, imageAccess.writes ? reading : writing, layout.offset, layout.end(extent)}};
  const VolkDeviceTable& vk = device_.calls();
  Recorder recorder(device_.stream());
  const VkCommandBuffer commands = recorder.transfer(uses, extent.bytes());
  if (imageAccess.writes) {
    vk.vkCmdCopyBufferToImage(commands, buffer.handle(), image.handle(), VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  } else {
    vk.vkCmdCopyImageToBuffer(commands, image.handle(), VK_IMAGE_LAYOUT_GENERAL, buffer.handle(), 1, &region);
  }
  return recorder.ticket();
}

}  // namespace scoria::vulkan
