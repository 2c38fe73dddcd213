#include "layer/vulkan/region.hpp"

#include <algorithm>

namespace scoria::vulkan {
namespace {

uint64_t divideUp(uint64_t count, uint64_t step) { return (count + step - 1) / step; }

/// Whether a range of bytes meets a box whose rows and slices are in ascending order.
bool meets(uint64_t begin, uint64_t end, const Layout& box, const Extent& extent) {
  if (end <= box.offset) return false;
  // The last row that starts before `end` is the only one to look at: every earlier one also ends earlier.
  const uint64_t reach = end - 1 - box.offset;
  const uint64_t slice = extent.slices == 1 ? 0 : std::min(reach / box.slicePitch, extent.slices - 1);
  const uint64_t row =
      extent.rows == 1 ? 0 : std::min((reach - slice * box.slicePitch) / box.rowPitch, extent.rows - 1);
  return box.at(extent.width, row, slice) > begin;
}

}  // namespace

Region Region::merged() const {
  Region result = *this;
  auto& [size, from, to] = result;
  const auto slicesBecomeRows = [&](Region& region) {
    region.extent = {region.extent.width, region.extent.slices};
    region.source.rowPitch = region.source.slicePitch;
    region.destination.rowPitch = region.destination.slicePitch;
  };
  for (int dimension = 0; dimension < 2; ++dimension) {
    if (size.rows != 1 && (from.rowPitch != size.width || to.rowPitch != size.width)) break;
    size.width *= size.rows;
    slicesBecomeRows(result);
  }
  return result;
}

bool Region::overlapsItself() const {
  if (source.end(extent) <= destination.offset || destination.end(extent) <= source.offset) return false;
  bool overlap = false;
  forEachRow(
      [&](uint64_t from, uint64_t) { overlap |= meets(from, from + extent.width, destination, extent); });
  return overlap;
}

Pieces::Pieces(const Region& region, uint64_t limit) : region_(region) {
  const Extent& whole = region.extent;
  piece_.width = std::min(whole.width, limit);
  piece_.rows = std::min(whole.rows, limit / piece_.width);
  piece_.slices = std::min(whole.slices, limit / (piece_.width * piece_.rows));
  counts_ = {divideUp(whole.width, piece_.width), divideUp(whole.rows, piece_.rows),
             divideUp(whole.slices, piece_.slices)};
}

Region Pieces::operator[](uint64_t index) const {
  const uint64_t column = index % counts_.width * piece_.width;
  const uint64_t row = index / counts_.width % counts_.rows * piece_.rows;
  const uint64_t slice = index / counts_.width / counts_.rows * piece_.slices;
  const Extent& whole = region_.extent;
  Region piece = region_;
  piece.extent = {std::min(piece_.width, whole.width - column), std::min(piece_.rows, whole.rows - row),
                  std::min(piece_.slices, whole.slices - slice)};
  piece.source.offset = region_.source.at(column, row, slice);
  piece.destination.offset = region_.destination.at(column, row, slice);
  return piece;
}

}  // namespace scoria::vulkan
