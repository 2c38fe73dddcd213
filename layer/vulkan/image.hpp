#pragma once

#include <volk.h>

#include <memory>
#include <mutex>
#include <vector>

#include "formats/format.hpp"
#include "layer/vulkan/buffer.hpp"
#include "layer/vulkan/image_shape.hpp"

namespace scoria::vulkan {

class Device;
class ExternalMemory;
struct PhysicalDevice;

enum class ImageView : uint8_t {
  Sampled,  ///< Gives OpenCL's red, green, blue and alpha, except from a buffer, where it is raw.
  Storage,  ///< Raw: of Format::storage.
};
inline constexpr uint32_t allLevels = UINT32_MAX;

/// What a device can do with a format.
struct FormatSupport {
  bool reads = false;
  bool filters = false;
  bool writes = false;
};
FormatSupport imageSupport(const PhysicalDevice& device, const formats::Format& format);
FormatSupport texelBufferSupport(const PhysicalDevice& device, const formats::Format& format);

struct ImageDescription {
  ImageShape shape;
  const formats::Format* format = nullptr;
  /// Whether it has memory of its own that other APIs can import.
  bool exportable = false;
  /// Unless it is -1, an exportable image lies in the memory that this opaque file names, and has its
  /// content.
  int importedFile = -1;
  /// Whether an imported image needs no storage view.
  bool isReadOnly = false;
};

/// A colour image, always in the general layout. Depth is held in its storage format, and
/// samples as layers: `layer * samples + sample`. It may be dropped while commands still use it.
class Image final : public Resource {
 public:
  /// The content is undefined. Fails if the device cannot have such an image.
  static std::shared_ptr<Image> create(Device& device, const ImageDescription& description);
  ~Image();
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;

  VkImage handle() const { return handle_; }
  const ImageShape& shape() const { return description_.shape; }
  const formats::Format& format() const { return *description_.format; }
  /// Zero if it is exportable.
  uint64_t allocatedBytes() const { return allocatedBytes_; }
  /// As held, which is without a stencil.
  uint32_t texelBytes() const;
  VkImageSubresourceRange everything() const;
  /// Null unless it is exportable.
  const ExternalMemory* exportableMemory() const { return exportable_.get(); }

  /// A view in the image's format or, unless it is imported, its counterpart, which lasts as long as the
  /// image. A storage view has one level: the first, unless another is named.
  VkImageView view(const formats::Format& format, ImageView kind, uint32_t level = allLevels);

  /// Null unless the host can reach the texels, which a device that is the CPU keeps in rows.
  std::byte* hostBytes() const { return hostBytes_; }
  /// Where a box lies in `hostBytes`, and what must retire before the host may access it.
  Layout hostLayout(const Box& box) const;
  Ticket busyUntil(Access access) const;
  /// Where shaders find `hostBytes`; zero if there are none, or they exceed 2 GiB.
  uint64_t address() const { return address_; }

  /// What a transfer of a box touches.
  Use use(const Box& box, Access access);

 private:
  struct CachedView {
    const formats::Format* format;
    ImageView kind;
    uint32_t level;
    VkImageView handle;
  };

  Image(Device& device, const ImageDescription& description);
  void createHandle();
  void allocate();
  void createAlias(VkMemoryRequirements& needs);
  void enterGeneralLayout();

  Device& device_;
  const ImageDescription description_;
  VkImage handle_ = VK_NULL_HANDLE;
  VmaAllocation_T* allocation_ = nullptr;
  uint64_t allocatedBytes_ = 0;
  bool linear_ = false;
  std::byte* hostBytes_ = nullptr;
  VkBuffer alias_ = VK_NULL_HANDLE;  ///< Over the same memory, for its address.
  uint64_t address_ = 0;
  Ticket readyAt_ = 0;  ///< When it is in the general layout.
  std::unique_ptr<ExternalMemory> exportable_;
  std::mutex mutex_;
  std::vector<CachedView> views_;
};

/// A range of a buffer, as texels of a format's storage format. It may be dropped while commands still use
/// it.
class TexelBuffer {
 public:
  static std::shared_ptr<TexelBuffer> create(Device& device, std::shared_ptr<Buffer> buffer, uint64_t offset,
                                             uint64_t size, const formats::Format& format);
  ~TexelBuffer();
  TexelBuffer(const TexelBuffer&) = delete;
  TexelBuffer& operator=(const TexelBuffer&) = delete;

  VkBufferView handle() const { return handle_; }

 private:
  TexelBuffer(Device& device, std::shared_ptr<Buffer> buffer) : device_(device), buffer_(std::move(buffer)) {}

  Device& device_;
  const std::shared_ptr<Buffer> buffer_;
  VkBufferView handle_ = VK_NULL_HANDLE;
};

}  // namespace scoria::vulkan
