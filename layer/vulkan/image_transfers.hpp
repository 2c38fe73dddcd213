#pragma once

#include "layer/vulkan/image.hpp"
#include "layer/vulkan/transfers.hpp"

namespace scoria::vulkan {

/// Moves boxes of texels to and from colour images, at any pitch and alignment. What Vulkan cannot copy in
/// one step passes through a Device buffer, so the host's side takes the routes of Transfers.
///
/// Each call gives the ticket at which the transfer is complete.
class ImageTransfers {
 public:
  using HostUse = Transfers::HostUse;

  explicit ImageTransfers(Device& device) : device_(device) {}

  Ticket upload(const void* host, const Layout& layout, Image& image, const Box& box, HostUse use) const;
  Ticket download(Image& image, const Box& box, void* host, const Layout& layout, HostUse use) const;

  Ticket copy(Buffer& buffer, const Layout& layout, Image& image, const Box& box) const;
  Ticket copy(Image& image, const Box& box, Buffer& buffer, const Layout& layout) const;
  /// The boxes do not overlap. They are of one size, except that the layers of a 1D array may stand for rows.
  Ticket copy(Image& source, const Box& from, Image& destination, const Box& to) const;

  Ticket fill(Image& image, const Box& box, std::span<const std::byte> texel) const;

 private:
  /// One Vulkan command, for a layout in whole texels.
  Ticket copyDirectly(Image& image, const Box& box, Access imageAccess, Buffer& buffer,
                      const Layout& layout) const;

  Device& device_;
};

}  // namespace scoria::vulkan
