#pragma once

// Keeps what is recorded into a command buffer from the Vulkan driver, as steps that can run in any order.

#include <functional>
#include <vector>

#include "tests/graphs/contrary_order.hpp"
#include "tests/support/vulkan_layer.hpp"

namespace scoria::test::strict {

/// A command with all the state that it uses; or, with nothing to record, a barrier.
struct Step {
  std::function<void(VkCommandBuffer)> record;
  ContraryOrder::Stage stage{};
  ContraryOrder::Stages sources;
  ContraryOrder::Stages destinations;
};

std::vector<Step> stepsOf(VkCommandBuffer commands);

/// For vkBeginCommandBuffer and every vkCmd function; null for any other.
PFN_vkVoidFunction recordingHook(std::string_view name);

}  // namespace scoria::test::strict
