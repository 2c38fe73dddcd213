#include "layer/vulkan/pipeline.hpp"

#include <mutex>
#include <string>
#include <vector>

#include "layer/base/default_arithmetic.hpp"
#include "layer/base/disk_cache.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/lifetime.hpp"
#include "layer/vulkan/pipeline_factory.hpp"
#include "layer/vulkan/result.hpp"
#include "layer/vulkan/trace.hpp"

namespace scoria::vulkan {
namespace {

/// The Vulkan driver's cache for one pipeline, which lives in the disk cache.
class CompiledCode {
 public:
  CompiledCode(Device& device, const PipelineSource& source) : device_(device) {
    if (!diskCache().enabled()) return;
    key_ = Device::cacheKey(device.physical(), "pipeline")
               .addRange(source.spirv)
               .addRange(source.constants)
               .addValue(source.fixedSubgroupSize)
               .hash();
    const std::vector<uint8_t> data = diskCache().get(key_).value_or(std::vector<uint8_t>{});
    stored_ = !data.empty();
    const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                         .initialDataSize = data.size(),
                                         .pInitialData = data.data()};
    check(device.calls().vkCreatePipelineCache(device.handle(), &info, nullptr, &handle_),
          "vkCreatePipelineCache");
  }
  ~CompiledCode() { device_.calls().vkDestroyPipelineCache(device_.handle(), handle_, nullptr); }

  VkPipelineCache handle() const { return handle_; }

  void store() const {
    if (!handle_ || stored_) return;
    const auto get = device_.calls().vkGetPipelineCacheData;
    size_t size = 0;
    if (get(device_.handle(), handle_, &size, nullptr) != VK_SUCCESS) return;
    if (size <= sizeof(VkPipelineCacheHeaderVersionOne)) return;
    std::vector<uint8_t> data(size);
    if (get(device_.handle(), handle_, &size, data.data()) == VK_SUCCESS)
      diskCache().put(key_, {data.data(), size});
  }

 private:
  Device& device_;
  Hash key_;
  bool stored_ = false;
  VkPipelineCache handle_ = VK_NULL_HANDLE;
};

}  // namespace

struct Pipeline::Recipe {
  std::vector<uint32_t> spirv;
  std::vector<uint32_t> constants;
  bool fixedSubgroupSize;
  std::string name;
};

Pipeline::Pipeline(Device& device, std::span<const Binding> bindings)
    : device_(device), bindings_(bindings.begin(), bindings.end()) {
  if (bindings.empty()) return;
  std::vector<VkDescriptorSetLayoutBinding> entries;
  for (uint32_t number = 0; number < bindings.size(); ++number)
    entries.push_back({number, bindings[number].type, bindings[number].count, VK_SHADER_STAGE_COMPUTE_BIT});
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = static_cast<uint32_t>(entries.size()),
                                             .pBindings = entries.data()};
  check(device.calls().vkCreateDescriptorSetLayout(device.handle(), &info, nullptr, &setLayout_),
        "vkCreateDescriptorSetLayout");
}

Pipeline::Pipeline(Device& device, const PipelineSource& source) : Pipeline(device, source.bindings) {
  if (setLayout_) layout_ = device.createPipelineLayout({&setLayout_, 1});
  recipe_ = std::make_unique<Recipe>(Recipe{{source.spirv.begin(), source.spirv.end()},
                                            {source.constants.begin(), source.constants.end()},
                                            source.fixedSubgroupSize,
                                            std::string(source.name)});
}

void Pipeline::compile() const {
  const std::lock_guard lock(compiling_);
  if (isCompiled()) return;
  // The Vulkan driver folds constants with the host's arithmetic.
  const DefaultArithmetic arithmetic;
  std::unique_ptr<const Recipe> spent;  // Outlasts the span, which borrows its name.
  const Recipe& recipe = *recipe_;
  const TraceSpan span("build", "pipeline for", recipe.name);
  std::vector<VkSpecializationMapEntry> entries;
  for (uint32_t id = 0; id < recipe.constants.size(); ++id) entries.push_back({id, 4 * id, 4});
  const VkSpecializationInfo specialization{.mapEntryCount = static_cast<uint32_t>(entries.size()),
                                            .pMapEntries = entries.data(),
                                            .dataSize = std::span(recipe.constants).size_bytes(),
                                            .pData = recipe.constants.data()};
  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                             .pName = "main",
                                             .pSpecializationInfo = &specialization},
                                   .layout = layout_ ? layout_ : device_.pipelineLayout()};

  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroups{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = device_.physical().target.subgroupSize};
  if (recipe.fixedSubgroupSize && device_.physical().subgroupSizeControl) {
    // A group beyond the limit may not ask for a size. It has the device's default, which is this one.
    const uint32_t items = recipe.constants[0] * recipe.constants[1] * recipe.constants[2];
    if ((items - 1) / subgroups.requiredSubgroupSize < device_.physical().mostSizedSubgroups)
      info.stage.pNext = &subgroups;
    if (recipe.constants[0] % subgroups.requiredSubgroupSize == 0) {
      info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
  }

  const CompiledCode code(device_, {recipe.spirv, recipe.constants, recipe.fixedSubgroupSize});
  const VkPipeline handle = device_.pipelineFactory().create(info, recipe.spirv, code.handle());
  if (!recipe.name.empty()) {
    const VkDebugUtilsObjectNameInfoEXT name{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                             .objectType = VK_OBJECT_TYPE_PIPELINE,
                                             .objectHandle = reinterpret_cast<uint64_t>(handle),
                                             .pObjectName = recipe.name.c_str()};
    vkSetDebugUtilsObjectNameEXT(device_.handle(), &name);
  }
  // Not before it is named, since Vulkan forbids other threads to use it meanwhile.
  handle_.store(handle, std::memory_order_release);
  spent = std::move(recipe_);
  code.store();
}

Pipeline::~Pipeline() {
  device_.calls().vkDestroyPipeline(device_.handle(), handle_, nullptr);
  device_.calls().vkDestroyPipelineLayout(device_.handle(), layout_, nullptr);
  device_.calls().vkDestroyDescriptorSetLayout(device_.handle(), setLayout_, nullptr);
}

std::shared_ptr<Pipeline> Pipeline::create(Device& device, const PipelineSource& source) {
  return shareWithCommands(device, std::make_unique<Pipeline>(device, source));
}

}  // namespace scoria::vulkan
