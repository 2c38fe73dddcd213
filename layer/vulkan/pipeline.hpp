#pragma once

#include <volk.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

namespace scoria::vulkan {

class Device;

/// An array of samplers, images or texel buffers in descriptor set 0.
struct Binding {
  VkDescriptorType type;
  uint32_t count = 1;
};

/// One element of a binding; its type says which members count.
struct Descriptor {
  VkImageView image = VK_NULL_HANDLE;
  VkSampler sampler = VK_NULL_HANDLE;
  VkBufferView texels = VK_NULL_HANDLE;

  bool operator==(const Descriptor&) const = default;
};

struct PipelineSource {
  std::span<const uint32_t> spirv;      ///< With an entry point named "main".
  std::span<const uint32_t> constants;  ///< Specialisation constants, by id; 0 to 2 are the group size.
  bool fixedSubgroupSize = false;       ///< Whether sub-groups must be of exactly Target::subgroupSize.
  std::string_view name;                ///< What Vulkan debuggers and profilers call it.
  std::span<const Binding> bindings;    ///< By number.
};

/// A compute pipeline, made on any thread. What the Vulkan driver compiles is kept in the disk cache. All
/// pipelines have Target::pushConstantBytes of push constants.
class Pipeline : public std::enable_shared_from_this<Pipeline> {
 public:
  /// One that may be dropped while commands still use it.
  static std::shared_ptr<Pipeline> create(Device& device, const PipelineSource& source);

  Pipeline(Device& device, const PipelineSource& source);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// The slow part of making a pipeline. It waits for a thread that is at it, and may be tried again.
  void compile() const;
  bool isCompiled() const { return handle_.load(std::memory_order_acquire) != VK_NULL_HANDLE; }
  /// True for the first caller only, who is then to see to `compile`.
  bool claim() const { return !claimed_.exchange(true); }

  /// Compiles, if nobody has.
  VkPipeline handle() const {
    if (!isCompiled()) compile();
    return handle_.load(std::memory_order_relaxed);
  }
  std::span<const Binding> bindings() const { return bindings_; }
  /// Both are null without bindings: the pipeline then has the device's layout.
  VkDescriptorSetLayout setLayout() const { return setLayout_; }
  VkPipelineLayout layout() const { return layout_; }

 private:
  struct Recipe;

  Pipeline(Device& device, std::span<const Binding> bindings);

  Device& device_;
  const std::vector<Binding> bindings_;
  VkDescriptorSetLayout setLayout_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  mutable std::mutex compiling_;
  mutable std::unique_ptr<const Recipe> recipe_;  ///< Until it is compiled.
  mutable std::atomic<VkPipeline> handle_ = VK_NULL_HANDLE;
  mutable std::atomic<bool> claimed_ = false;
};

struct Dispatch {
  const Pipeline* pipeline = nullptr;
  std::array<uint32_t, 3> groups{1, 1, 1};
  std::span<const std::byte> push;
  /// Copied to device-readable memory, whose 64-bit address is pushed at `spillAddressOffset`.
  std::span<const std::byte> spill;
  uint32_t spillAddressOffset = 0;
  std::span<const Descriptor> descriptors;  ///< Every element of the pipeline's bindings, in order.
};

}  // namespace scoria::vulkan
