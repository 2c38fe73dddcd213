#include <gtest/gtest.h>
#include <volk.h>

#include <map>

#include "layer/core/executable.hpp"
#include "layer/core/platform.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/pipeline.hpp"
#include "translator/frontend/compiler.hpp"

namespace scoria {
namespace {

TEST(DebugNames, APipelineIsNamedForItsKernel) {
  core::Device& device = *core::Platform::instance().devices().front();
  device.open();
  auto binary = std::make_shared<core::ProgramBinary>();
  binary->modules.push_back(
      {.spirv = frontend::compile({.source = "kernel void blur(global int* p) { *p = 1; }",
                                   .target = device.vulkan().target()})
                    .spirv});
  core::Executable executable(device, binary);

  static std::map<uint64_t, std::string> names;
  static const auto real = vkSetDebugUtilsObjectNameEXT;
  vkSetDebugUtilsObjectNameEXT = [](VkDevice handle, const VkDebugUtilsObjectNameInfoEXT* info) {
    names[info->objectHandle] = info->pObjectName;
    return real(handle, info);
  };
  const uint32_t groupSize[] = {1, 1, 1};
  const VkPipeline pipeline = executable.shader(0, {}).pipeline(groupSize).handle();
  EXPECT_EQ(names[reinterpret_cast<uint64_t>(pipeline)], "blur");
}

}  // namespace
}  // namespace scoria
