#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "layer/vulkan/image.hpp"

namespace scoria::vulkan {

/// Keeps the latest images that were dropped, for requests of the same shape and format. One is reused even
/// while commands are at work on it: its history goes with it, so the new owner's commands wait for them.
class ImagePool {
 public:
  explicit ImagePool(Device& device) : device_(device) {}

  /// As `Image::create`.
  std::shared_ptr<Image> take(const ImageShape& shape, const formats::Format& format);
  /// Frees the spare images, once the commands so far have retired.
  void clear();

 private:
  using Spares = std::list<std::shared_ptr<Image>>;

  void recycle(Spares& dropped);

  Device& device_;
  std::mutex mutex_;
  Spares spares_;  ///< The latest first.
};

}  // namespace scoria::vulkan
