#pragma once

#include <volk.h>

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace scoria::vulkan {

class Device;

struct PipelineSource {
  std::span<const uint32_t> spirv;      ///< With an entry point named "main".
  std::span<const uint32_t> constants;  ///< Specialisation constants, by id; 0 to 2 are the group size.
  bool fixedSubgroupSize = false;       ///< Whether sub-groups must be of exactly Target::subgroupSize.
  std::string_view name;  ///< What Vulkan debuggers and profilers call it.
};

/// A compute pipeline; make it with std::make_shared, on any thread. What the Vulkan driver compiles is kept
/// in the disk cache. All pipelines have Target::pushConstantBytes of push constants. One may be dropped
/// while commands still use it.
class Pipeline : public std::enable_shared_from_this<Pipeline> {
 public:
  Pipeline(Device& device, const PipelineSource& source);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  VkPipeline handle() const { return handle_; }

 private:
  Device& device_;
  VkPipeline handle_ = VK_NULL_HANDLE;
};

struct Dispatch {
  const Pipeline* pipeline = nullptr;
  std::array<uint32_t, 3> groups{1, 1, 1};
  std::span<const std::byte> push;
  /// Copied to device-readable memory, whose 64-bit address is pushed at `spillAddressOffset`.
  std::span<const std::byte> spill;
  uint32_t spillAddressOffset = 0;
};

}  // namespace scoria::vulkan
