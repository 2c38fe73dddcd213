#include "layer/vulkan/copier.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/recorder.hpp"

namespace scoria::vulkan {
namespace {

constexpr uint32_t regionShader[] = {
#include "shaders/copy_region.spv.inc"
};

constexpr uint32_t vectorShader[] = {
#include "shaders/copy_vectors.spv.inc"
};

/// As in copy_vectors.comp.
struct VectorParameters {
  uint64_t source;
  uint64_t destination;
  uint64_t bytes;
};

/// As in copy_region.comp. The offsets are addresses.
struct CopyParameters {
  Layout source;
  Layout destination;
  uint32_t width;
  uint32_t rows;
  uint32_t wordsPerRow;
  uint32_t words;
};

constexpr uint32_t copyGroupSize = 128;
constexpr uint32_t mostCopyGroups = 8192;
constexpr uint64_t mostBytesPerDispatch = 64 << 20;
/// Vulkan copies row by row, at about a microsecond each on a GPU; more rows than this go to the shader.
constexpr uint64_t mostSeparateRows = 64;
constexpr uint64_t vectorBytes = 16;
/// From here on, a shader beats a discrete GPU's copy engine, which has a fraction of its memory's speed.
constexpr uint64_t leastVectorCopyBytes = 2 << 20;
/// Enough to keep a PCIe 5 link full, and few enough to leave most of a GPU to other commands.
constexpr uint32_t busCopyGroups = 256;
constexpr uint64_t fillSeedBytes = 16 << 10;

const Pipeline* builtOnce(Device& device, std::unique_ptr<Pipeline>& kept, std::span<const uint32_t> shader) {
  if (!kept) kept = std::make_unique<Pipeline>(device, PipelineSource{shader, {&copyGroupSize, 1}});
  return kept.get();
}

CopyParameters parametersFor(const Region& piece) {
  const auto [width, rows, slices] = piece.extent;
  const Layout& to = piece.destination;
  const bool aligned = (to.offset | to.rowPitch | to.slicePitch) % 4 == 0;
  const uint64_t wordsPerRow = (width + (aligned ? 3 : 6)) / 4;
  return {piece.source,
          to,
          static_cast<uint32_t>(width),
          static_cast<uint32_t>(rows),
          static_cast<uint32_t>(wordsPerRow),
          static_cast<uint32_t>(wordsPerRow * rows * slices)};
}

std::array<Use, 2> usesOf(Buffer& source, Buffer& destination, const Region& region) {
  return {{{&source, reading, region.source.offset, region.source.end(region.extent)},
           {&destination, writing, region.destination.offset, region.destination.end(region.extent)}}};
}

bool suitsVectors(const Region& merged, const PhysicalDevice& device) {
  return !device.unifiedMemory && merged.extent.bytes() == merged.extent.width &&
         merged.extent.width >= leastVectorCopyBytes &&
         (merged.source.offset | merged.destination.offset | merged.extent.width) % vectorBytes == 0;
}

}  // namespace

Ticket Copier::copyOverBus(Buffer& source, Buffer& destination, const Region& region) {
  const Region merged = region.merged();
  if (!suitsVectors(merged, device_.physical())) return copy(source, destination, merged);
  // One queue's copy engine does one thing at a time; shaders with no barrier between them run together.
  Recorder recorder(device_.stream());
  copyVectors(recorder, source, destination, merged, usesOf(source, destination, merged), busCopyGroups);
  return recorder.ticket();
}

Ticket Copier::copy(Buffer& source, Buffer& destination, const Region& region) {
  Recorder recorder(device_.stream());
  copy(recorder, source, destination, region, Scratch::Neither);
  return recorder.ticket();
}

void Copier::copy(Recorder& recorder, Buffer& source, Buffer& destination, const Region& region,
                  Scratch scratch) {
  const std::array both = usesOf(source, destination, region);
  std::span<const Use> uses = both;
  if (scratch != Scratch::Neither) uses = scratch == Scratch::Source ? uses.last(1) : uses.first(1);

  const Region merged = region.merged();
  if (source.placement() == Placement::Device && destination.placement() == Placement::Device &&
      suitsVectors(merged, device_.physical())) {
    copyVectors(recorder, source, destination, merged, uses, UINT32_MAX);
  } else if (merged.extent.rows * merged.extent.slices <= mostSeparateRows) {
    copyRows(recorder, source, destination, merged, uses);
  } else {
    copyByShader(recorder, source, destination, merged, uses);
  }
}

void Copier::copyRows(Recorder& recorder, Buffer& source, Buffer& destination, const Region& region,
                      std::span<const Use> uses) {
  VkBufferCopy rows[mostSeparateRows];
  uint32_t count = 0;
  region.forEachRow([&](uint64_t from, uint64_t to) { rows[count++] = {from, to, region.extent.width}; });
  device_.calls().vkCmdCopyBuffer(recorder.transfer(uses, region.extent.bytes()), source.handle(),
                                  destination.handle(), count, rows);
}

void Copier::copyByShader(Recorder& recorder, Buffer& source, Buffer& destination, const Region& region,
                          std::span<const Use> uses) {
  const Pipeline* const pipeline = builtOnce(device_, regionPipeline_, regionShader);
  Region addressed = region;
  addressed.source.offset += source.address();
  addressed.destination.offset += destination.address();
  const Pieces pieces(addressed, mostBytesPerDispatch);

  std::vector<CopyParameters> parameters(pieces.size());
  std::vector<Dispatch> dispatches;
  for (uint64_t i = 0; i < pieces.size(); ++i) {
    parameters[i] = parametersFor(pieces[i]);
    const uint32_t groups =
        std::min((parameters[i].words + copyGroupSize - 1) / copyGroupSize, mostCopyGroups);
    dispatches.push_back({pipeline, {groups, 1, 1}, std::as_bytes(std::span(&parameters[i], 1))});
  }
  // The shader touches whole words.
  std::vector<Use> words(uses.begin(), uses.end());
  for (Use& use : words) use = {use.resource, use.access, use.begin / 4 * 4, (use.end + 3) / 4 * 4};
  recorder.dispatch(dispatches, {words});
}

void Copier::copyVectors(Recorder& recorder, Buffer& source, Buffer& destination, const Region& region,
                         std::span<const Use> uses, uint32_t mostGroups) {
  const Pipeline* const pipeline = builtOnce(device_, vectorPipeline_, vectorShader);
  const Pieces pieces(region, mostBytesPerDispatch);
  std::vector<VectorParameters> parameters(pieces.size());
  std::vector<Dispatch> dispatches;
  for (uint64_t i = 0; i < pieces.size(); ++i) {
    const auto [extent, from, to] = pieces[i];
    parameters[i] = {source.address() + from.offset, destination.address() + to.offset, extent.width};
    const uint32_t groups = (extent.width / vectorBytes + copyGroupSize - 1) / copyGroupSize;
    dispatches.push_back(
        {pipeline, {std::min(groups, mostGroups), 1, 1}, std::as_bytes(std::span(&parameters[i], 1))});
  }
  recorder.dispatch(dispatches, {uses});
}

Ticket Copier::fill(Buffer& buffer, uint64_t offset, uint64_t size, std::span<const std::byte> pattern) {
  std::byte word[4];
  for (size_t i = 0; i < sizeof word; ++i) word[(offset + i) % sizeof word] = pattern[i % pattern.size()];
  const bool repeatsWord =
      pattern.size() <= sizeof word ||
      std::ranges::equal(pattern.subspan(sizeof word), pattern.first(pattern.size() - sizeof word));
  Recorder recorder(device_.stream());
  if (repeatsWord) {
    fillWords(recorder, buffer, offset, size, std::bit_cast<uint32_t>(word));
  } else {
    fillByCopying(recorder, buffer, offset, size, pattern);
  }
  return recorder.ticket();
}

void Copier::fillWords(Recorder& recorder, Buffer& buffer, uint64_t offset, uint64_t size, uint32_t word) {
  const uint64_t end = offset + size;
  const uint64_t wordsBegin = std::min((offset + 3) / 4 * 4, end);
  const uint64_t wordsEnd = std::max(end / 4 * 4, wordsBegin);
  const Use use{&buffer, writing, offset, end};
  const VkCommandBuffer commands = recorder.transfer({&use, 1}, size);
  const VolkDeviceTable& vk = device_.calls();
  if (wordsBegin != wordsEnd)
    vk.vkCmdFillBuffer(commands, buffer.handle(), wordsBegin, wordsEnd - wordsBegin, word);

  for (const auto& [begin, count] : {std::pair{offset, wordsBegin - offset}, {wordsEnd, end - wordsEnd}}) {
    if (count == 0) continue;
    const Recorder::Scratch edge = recorder.scratch(std::as_bytes(std::span(&word, 1)), Placement::Host);
    const VkBufferCopy bytes{edge.offset + begin % 4, begin, count};
    vk.vkCmdCopyBuffer(commands, edge.buffer.handle(), buffer.handle(), 1, &bytes);
  }
}

/// The start of the range comes from the host, and the device repeats it over the rest.
void Copier::fillByCopying(Recorder& recorder, Buffer& buffer, uint64_t offset, uint64_t size,
                           std::span<const std::byte> pattern) {
  const uint64_t seedSize = std::min(size, fillSeedBytes);
  const Recorder::Scratch seed = recorder.scratch(seedSize, Placement::Host);
  for (uint64_t i = 0; i < seedSize; i += pattern.size()) std::ranges::copy(pattern, seed.bytes() + i);
  seed.buffer.flush(seed.offset, seedSize);

  const uint64_t seeds = size / seedSize;
  const uint64_t rest = size % seedSize;
  copy(recorder, seed.buffer, buffer, Region::linear(seed.offset, offset, seedSize), Scratch::Source);
  if (rest != 0) {
    copy(recorder, seed.buffer, buffer, Region::linear(seed.offset, offset + size - rest, rest),
         Scratch::Source);
  }
  if (seeds > 1) {
    copy(recorder, buffer, buffer, {{seedSize, seeds - 1}, {offset}, {offset + seedSize, seedSize}},
         Scratch::Neither);
  }
}

}  // namespace scoria::vulkan
