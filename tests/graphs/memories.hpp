#pragma once

#include <deque>

#include "tests/graphs/graph.hpp"
#include "tests/graphs/model.hpp"

namespace scoria::test {

struct Image {
  Buffer memory;
  Box box;
};

/// A box of an image, or with no image of a buffer.
struct Part {
  const Image* image;
  Box box;
  Triple origin{};
};

/// A buffer or a sub-buffer, and where a box starts in it.
struct View {
  cl_mem memory;
  size_t offset;
  Buffer owned;
};

void scribble(Dice& dice, uint8_t* bytes, size_t size);

/// A graph's buffers, images and host memory, and random places in them.
class Memories {
 protected:
  Memories(const Stage& stage, uint64_t seed);

  bool isHuge() const { return scale_ > 16 << 20; }
  Store& newHostMemory(size_t size, const std::string& kind = "host");
  Store& newBuffer();

  Triple someRow(size_t limit, size_t unit = 1);
  Triple someSize();
  Triple someSizeIn(const Image& one, const Image& other);
  /// With gaps between its rows and slices, by chance.
  Box loosely(const Triple& size);
  /// Boxes tend to meet the one before.
  Box place(Store& store, Box box, size_t alignment = 1);
  Box inBuffer(const Box& box, size_t alignment = 1);
  Part inImage(const Image& image, const Triple& size);
  Part someImagePart();

  /// In texels.
  Triple regionOf(const Box& box) const;
  /// By chance, the address of a box in SVM; otherwise null.
  uint8_t* pointerTo(const Box& box);
  View viewOf(const Box& box);
  View viewOf(const Part& part);

  Dice dice_;
  const size_t scale_;  ///< The size of each buffer.
  const size_t texelBytes_ = dice_.among({1, 4, 16});
  std::deque<Store> stores_;
  std::vector<Store*> buffers_;
  std::vector<Store*> arenas_;  ///< Host memory that many commands read and write.
  std::vector<Image> images_;

 private:
  Store& newStore(const std::string& kind, size_t size);
  /// Host memory that is a mapping, as applications use for quick transfers.
  Store& newPinnedMemory();
  Store& newSharedBuffer();
  Image newImage();

  const Stage& stage_;
  size_t latestOffset_ = 0;
};

}  // namespace scoria::test
