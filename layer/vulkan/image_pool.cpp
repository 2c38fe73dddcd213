#include "layer/vulkan/image_pool.hpp"

#include <algorithm>

#include "layer/vulkan/buffer_pool.hpp"
#include "layer/vulkan/device.hpp"

namespace scoria::vulkan {
namespace {

constexpr size_t mostSpares = 16;

}  // namespace

std::shared_ptr<Image> ImagePool::take(const ImageShape& shape, const formats::Format& format) {
  // The image keeps its node, so that dropping it allocates nothing.
  Spares taken;
  {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(spares_, [&](const std::shared_ptr<Image>& spare) {
      return spare->shape() == shape && &spare->format() == &format;
    });
    if (found != spares_.end()) taken.splice(taken.end(), spares_, found);
  }
  if (taken.empty()) taken.push_back(Image::create(device_, {shape, &format}));
  Image* const image = taken.front().get();
  return {image, [this, taken = std::move(taken)](Image*) mutable { recycle(taken); }};
}

void ImagePool::recycle(Spares& dropped) {
  const uint64_t budget = device_.bufferPool().budget();
  // One that could never stay does not push out the others.
  if (dropped.front()->allocatedBytes() <= budget) {
    const std::lock_guard lock(mutex_);
    spares_.splice(spares_.begin(), dropped);
    size_t count = 0;
    uint64_t bytes = 0;
    const auto excess = std::ranges::find_if(spares_, [&](const std::shared_ptr<Image>& spare) {
      return ++count > mostSpares || (bytes += spare->allocatedBytes()) > budget;
    });
    dropped.splice(dropped.end(), spares_, excess, spares_.end());
  }
  dropped.clear();
}

void ImagePool::clear() {
  Spares dropped;  // Destroyed after the lock is released.
  const std::lock_guard lock(mutex_);
  dropped.swap(spares_);
}

}  // namespace scoria::vulkan
