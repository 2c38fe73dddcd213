#pragma once

#include <memory>

#include "layer/vulkan/buffer.hpp"
#include "layer/vulkan/pipeline.hpp"
#include "layer/vulkan/region.hpp"

namespace scoria::vulkan {

class Recorder;

/// Records copies and fills that the device does on its own, at any alignment.
class Copier {
 public:
  /// Which side of a copy is scratch memory, whose uses need no barrier.
  enum class Scratch : uint8_t { Neither, Source, Destination };

  explicit Copier(Device& device) : device_(device) {}

  /// The region's two boxes must not overlap.
  Ticket copy(Buffer& source, Buffer& destination, const Region& region);
  void copy(Recorder& recorder, Buffer& source, Buffer& destination, const Region& region, Scratch scratch);

  /// Between the host's memory and the device's. A large copy may overlap kernels, and copies the other way.
  Ticket copyOverBus(Buffer& source, Buffer& destination, const Region& region);

  /// The pattern's size is a power of two up to 128, and divides `offset` and `size`.
  Ticket fill(Buffer& buffer, uint64_t offset, uint64_t size, std::span<const std::byte> pattern);

 private:
  void copyRows(Recorder& recorder, Buffer& source, Buffer& destination, const Region& region,
                std::span<const Use> uses);
  void copyByShader(Recorder& recorder, Buffer& source, Buffer& destination, const Region& region,
                    std::span<const Use> uses);
  void copyVectors(Recorder& recorder, Buffer& source, Buffer& destination, const Region& region,
                   std::span<const Use> uses, uint32_t mostGroups);
  void fillWords(Recorder& recorder, Buffer& buffer, uint64_t offset, uint64_t size, uint32_t word);
  void fillByCopying(Recorder& recorder, Buffer& buffer, uint64_t offset, uint64_t size,
                     std::span<const std::byte> pattern);

  Device& device_;
  // Made when first needed, under a Recorder's lock.
  std::unique_ptr<Pipeline> regionPipeline_;
  std::unique_ptr<Pipeline> vectorPipeline_;
};

}  // namespace scoria::vulkan
