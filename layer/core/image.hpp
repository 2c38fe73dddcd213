#pragma once

#include <memory>

#include "layer/core/buffer.hpp"
#include "layer/core/mappings.hpp"
#include "layer/vulkan/image.hpp"
#include "layer/vulkan/pipeline.hpp"

namespace scoria::core {

using vulkan::Box;
using vulkan::ImageShape;
using vulkan::ImageView;
using vulkan::Layout;

/// An image of any type. Its content is either in Vulkan images, or in the buffer that it was made over. In
/// that case kernels reach a 1D image in place, and a 2D image through a Vulkan image that mirrors the
/// buffer.
class Image final : public Memory {
 public:
  struct Geometry {
    const formats::Format* format = nullptr;
    ImageShape shape;
    /// Of the first level in the buffer or the application's memory, or packed if there was neither.
    Layout layout;
    uint32_t statedLevels = 0;  ///< As the application gave them.
  };

  /// A box that the application has mapped.
  struct Mapping {
    std::byte* pointer = nullptr;
    Layout layout;
    Box box;
    cl_map_flags flags = 0;
    std::shared_ptr<std::byte> memory;  ///< Owns `pointer`, where it was allocated for the mapping.
  };

  /// `content` may be null.
  Image(Context& context, Description description, const Geometry& geometry, const void* content);
  /// Over a buffer, or over an image of the same shape.
  Image(Memory& parent, Description description, const Geometry& geometry);
  /// Over storage that was made for `device`.
  Image(Context& context, Description description, const Geometry& geometry, Device& device,
        std::shared_ptr<vulkan::Image> storage);
  ~Image() override;

  static bool isValid(cl_mem handle) {
    return Memory::isValid(handle) && static_cast<Memory*>(handle)->type() != CL_MEM_OBJECT_BUFFER;
  }

  const formats::Format& format() const { return *geometry_.format; }
  const ImageShape& shape() const { return geometry_.shape; }
  const Layout& layout() const { return geometry_.layout; }
  uint32_t statedLevels() const { return geometry_.statedLevels; }
  /// Where a box starts in the buffer or the application's memory.
  Layout layoutOf(const Box& box) const;
  /// The buffer that holds the content, if one does.
  Buffer* buffer() const { return buffer_; }
  /// Whether the two are views of the same Vulkan images.
  bool sharesStorage(const Image& other) const { return replicas_ == other.replicas_; }

  /// How kernels on a device of the context find the image. It never changes.
  vulkan::Descriptor descriptor(Device& device, ImageView kind, uint32_t level = vulkan::allLevels);

  vulkan::Use acquire(Device& device, vulkan::Access access) override;
  vulkan::Ticket publish(Device& device) override;
  /// As `acquire`, giving the storage of an image that is not over a buffer.
  vulkan::Image& storageFor(Device& device, vulkan::Access access);
  /// The next command will not need the present content.
  void discardContent();

  /// Chooses the host memory for a mapping. The commands that map and unmap copy the content.
  Mapping addMapping(Device& device, const Box& box, cl_map_flags flags);
  Mapping removeMapping(const void* pointer) { return mappings_.remove(pointer); }
  void unmap(const void* pointer, const auto& enqueue) { mappings_.unmap(pointer, enqueue); }
  cl_uint mapCount() const override { return mappings_.count(); }

 private:
  /// What one device of the context has.
  struct Replica {
    std::shared_ptr<vulkan::Image> storage;
    std::shared_ptr<vulkan::TexelBuffer> texels;  ///< Instead, for a 1D image over a buffer.
    bool current = false;
    uint64_t mirroredVersion = 0;  ///< Of the buffer.
  };
  struct Replicas {
    Replicas(size_t devices, const formats::Format* format) : format(format), byDevice(devices) {}

    const formats::Format* const format;
    std::mutex mutex;
    std::vector<Replica> byDevice;
  };

  Device& home() const;
  Replica& replicaOn(Device& device);
  void refresh(Device& device, Replica& replica);
  vulkan::Image& mirrorFor(Device& device);

  const Geometry geometry_;
  Buffer* buffer_ = nullptr;  ///< Kept alive through the parent.
  std::shared_ptr<Replicas> replicas_ =
      std::make_shared<Replicas>(context().devices().size(), geometry_.format);
  Mappings<Mapping> mappings_;
};

}  // namespace scoria::core
