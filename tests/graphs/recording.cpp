#include "tests/graphs/recording.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace scoria::test::strict {
namespace {

using Stages = ContraryOrder::Stages;
using enum ContraryOrder::Stage;

struct Bindings {
  VkPipeline pipeline = VK_NULL_HANDLE;
  VkPipelineLayout pushLayout = VK_NULL_HANDLE;
  std::vector<char> push;
  VkPipelineLayout setLayout = VK_NULL_HANDLE;
  VkDescriptorSet set = VK_NULL_HANDLE;
};

struct Recording {
  Bindings bound;
  std::vector<Step> steps;
};

Recording& recordingOf(VkCommandBuffer commands) {
  static auto& all = *new std::map<VkCommandBuffer, Recording>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return all[commands];
}

void add(VkCommandBuffer commands, ContraryOrder::Stage stage, std::function<void(VkCommandBuffer)> record) {
  recordingOf(commands).steps.push_back({std::move(record), stage});
}

void addBarrier(VkCommandBuffer commands, Stages sources, Stages destinations) {
  recordingOf(commands).steps.push_back({.sources = sources, .destinations = destinations});
}

/// A transfer whose last arguments are a count and an array of regions.
template <class Function, class Region, class... Arguments>
void addCopy(Function function, VkCommandBuffer commands, uint32_t count, const Region* first,
             Arguments... arguments) {
  add(commands, Transfer, [=, regions = std::vector(first, first + count)](VkCommandBuffer target) {
    function(target, arguments..., count, regions.data());
  });
}

/// One side of a barrier. A stage counts only if the access mask has its writes, and its reads if `reads`.
Stages stagesOf(VkPipelineStageFlags stages, VkAccessFlags access, bool reads) {
  const auto has = [&](VkPipelineStageFlags stage, VkAccessFlags read, VkAccessFlags write) {
    return (stages & (stage | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT)) != 0 &&
           (access & (write | VK_ACCESS_MEMORY_WRITE_BIT)) != 0 &&
           (!reads || (access & (read | VK_ACCESS_MEMORY_READ_BIT)) != 0);
  };
  return Stages()
      .set(Compute,
           has(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT, VK_ACCESS_SHADER_WRITE_BIT))
      .set(Transfer,
           has(VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT, VK_ACCESS_TRANSFER_WRITE_BIT));
}

void pipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                     VkDependencyFlags, uint32_t count, const VkMemoryBarrier* memory, uint32_t,
                     const VkBufferMemoryBarrier*, uint32_t imageCount, const VkImageMemoryBarrier* images) {
  for (uint32_t i = 0; i < count; ++i) {
    addBarrier(commands, stagesOf(from, memory[i].srcAccessMask, false),
               stagesOf(to, memory[i].dstAccessMask, true));
  }
  for (uint32_t i = 0; i < imageCount; ++i) {
    addBarrier(commands, stagesOf(from, images[i].srcAccessMask, false), Stages().set(Transition));
    add(commands, Transition, [=, image = images[i]](VkCommandBuffer target) {
      NEXT(vkCmdPipelineBarrier)(target, from, to, 0, 0, nullptr, 0, nullptr, 1, &image);
    });
    addBarrier(commands, Stages().set(Transition), stagesOf(to, images[i].dstAccessMask, true));
  }
}

void pushConstants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags, uint32_t offset,
                   uint32_t size, const void* bytes) {
  Bindings& bound = recordingOf(commands).bound;
  bound.pushLayout = layout;
  bound.push.resize(std::max<size_t>(bound.push.size(), offset + size));
  std::memcpy(&bound.push[offset], bytes, size);
}

void bindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint, VkPipelineLayout layout, uint32_t,
                        uint32_t, const VkDescriptorSet* sets, uint32_t, const uint32_t*) {
  recordingOf(commands).bound.setLayout = layout;
  recordingOf(commands).bound.set = *sets;
}

void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  add(commands, Compute, [=, bound = recordingOf(commands).bound](VkCommandBuffer target) {
    constexpr VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
    NEXT(vkCmdBindPipeline)(target, point, bound.pipeline);
    if (bound.set)
      NEXT(vkCmdBindDescriptorSets)(target, point, bound.setLayout, 0, 1, &bound.set, 0, nullptr);
    if (bound.pushLayout) {
      NEXT(vkCmdPushConstants)(target, bound.pushLayout, VK_SHADER_STAGE_COMPUTE_BIT, 0, bound.push.size(),
                               bound.push.data());
    }
    NEXT(vkCmdDispatch)(target, x, y, z);
  });
}

void updateBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                  const void* data) {
  const auto* first = static_cast<const char*>(data);
  add(commands, Transfer, [=, bytes = std::vector(first, first + size)](VkCommandBuffer target) {
    NEXT(vkCmdUpdateBuffer)(target, buffer, offset, size, bytes.data());
  });
}

void clearImage(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                const VkClearColorValue* colour, uint32_t count, const VkImageSubresourceRange* ranges) {
  const auto clear = [=, value = *colour](VkCommandBuffer target, auto... rest) {
    NEXT(vkCmdClearColorImage)(target, image, layout, &value, rest...);
  };
  addCopy(clear, commands, count, ranges);
}

void unknownCommand() {
  std::fputs("the strict device was given a vkCmd function that tests/graphs/recording.cpp lacks\n", stderr);
  std::abort();
}

}  // namespace

std::vector<Step> stepsOf(VkCommandBuffer commands) { return recordingOf(commands).steps; }

PFN_vkVoidFunction recordingHook(std::string_view name) {
  static const layer::Hooks& hooks = *new layer::Hooks{
      HOOK(vkBeginCommandBuffer,
           [](auto commands, auto info) {
             recordingOf(commands) = {};
             return NEXT(vkBeginCommandBuffer)(commands, info);
           }),
      HOOK(vkCmdBindPipeline,
           [](auto commands, auto, auto pipeline) { recordingOf(commands).bound.pipeline = pipeline; }),
      HOOK(vkCmdBindDescriptorSets, bindDescriptorSets),
      HOOK(vkCmdPushConstants, pushConstants),
      HOOK(vkCmdDispatch, dispatch),
      HOOK(vkCmdExecuteCommands,
           [](auto commands, auto count, auto secondaries) {
             for (uint32_t i = 0; i < count; ++i) {
               for (const Step& step : stepsOf(secondaries[i])) recordingOf(commands).steps.push_back(step);
             }
             recordingOf(commands).bound = {};
           }),
      HOOK(vkCmdPipelineBarrier, pipelineBarrier),
      HOOK(vkCmdUpdateBuffer, updateBuffer),
      HOOK(vkCmdClearColorImage, clearImage),
      HOOK(vkCmdFillBuffer,
           [](auto commands, auto... rest) {
             add(commands, Transfer, [=](VkCommandBuffer target) { NEXT(vkCmdFillBuffer)(target, rest...); });
           }),
      HOOK(vkCmdWriteTimestamp,
           [](auto commands, auto... rest) {
             addBarrier(commands, Stages().set(), Stages().set(Timestamp));
             add(commands, Timestamp,
                 [=](VkCommandBuffer target) { NEXT(vkCmdWriteTimestamp)(target, rest...); });
           }),
      HOOK(vkCmdCopyBuffer,
           [](auto commands, auto from, auto to, auto count, auto regions) {
             addCopy(NEXT(vkCmdCopyBuffer), commands, count, regions, from, to);
           }),
      HOOK(vkCmdCopyImage,
           [](auto commands, auto from, auto fromLayout, auto to, auto toLayout, auto count, auto regions) {
             addCopy(NEXT(vkCmdCopyImage), commands, count, regions, from, fromLayout, to, toLayout);
           }),
      HOOK(vkCmdCopyBufferToImage,
           [](auto commands, auto from, auto to, auto layout, auto count, auto regions) {
             addCopy(NEXT(vkCmdCopyBufferToImage), commands, count, regions, from, to, layout);
           }),
      HOOK(vkCmdCopyImageToBuffer,
           [](auto commands, auto from, auto layout, auto to, auto count, auto regions) {
             addCopy(NEXT(vkCmdCopyImageToBuffer), commands, count, regions, from, layout, to);
           })};
  if (hooks.contains(name)) return hooks.at(name);
  return name.starts_with("vkCmd") ? unknownCommand : nullptr;
}

}  // namespace scoria::test::strict
