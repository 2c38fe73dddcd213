#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace scoria::vulkan {

/// The size of a box of bytes.
struct Extent {
  uint64_t width = 0;
  uint64_t rows = 1;
  uint64_t slices = 1;

  uint64_t bytes() const { return width * rows * slices; }
};

/// Where a box lies in linear memory.
struct Layout {
  uint64_t offset = 0;
  uint64_t rowPitch = 0;
  uint64_t slicePitch = 0;

  static Layout packed(const Extent& extent, uint64_t offset = 0) {
    return {offset, extent.width, extent.width * extent.rows};
  }

  uint64_t at(uint64_t column, uint64_t row, uint64_t slice) const {
    return offset + column + row * rowPitch + slice * slicePitch;
  }
  /// One past the box's last byte.
  uint64_t end(const Extent& extent) const { return at(extent.width, extent.rows - 1, extent.slices - 1); }

  bool operator==(const Layout&) const = default;
};

/// From the first byte of a box to its last.
inline std::span<const std::byte> spanOf(const std::byte* memory, const Layout& layout,
                                         const Extent& extent) {
  return {memory + layout.offset, memory + layout.end(extent)};
}

/// A box, not empty, to be copied from one place to another.
struct Region {
  Extent extent;
  Layout source;
  Layout destination;

  static Region linear(uint64_t sourceOffset, uint64_t destinationOffset, uint64_t size) {
    return {{size}, {sourceOffset}, {destinationOffset}};
  }

  /// The same bytes, in as few rows as there can be.
  Region merged() const;

  /// Whether any byte is in both boxes, were they in one buffer.
  bool overlapsItself() const;

  /// Calls `visit(sourceOffset, destinationOffset)` for each row.
  template <class Visit>
  void forEachRow(Visit&& visit) const {
    for (uint64_t slice = 0; slice < extent.slices; ++slice) {
      for (uint64_t row = 0; row < extent.rows; ++row)
        visit(source.at(0, row, slice), destination.at(0, row, slice));
    }
  }
};

/// A region cut into boxes of at most `limit` bytes.
class Pieces {
 public:
  Pieces(const Region& region, uint64_t limit);

  uint64_t size() const { return counts_.bytes(); }
  Region operator[](uint64_t index) const;

 private:
  Region region_;
  Extent piece_;
  Extent counts_;
};

}  // namespace scoria::vulkan
