// Every row of language-corners.tsv must compile, translate, validate and become a pipeline. None is run.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <spirv/unified1/spirv.hpp11>

#include "layer/core/image_arguments.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/pipeline.hpp"
#include "translator/frontend/compiler.hpp"
#include "translator/frontend/options.hpp"

namespace scoria {
namespace {

struct Corner {
  std::string name;
  std::string source;
};

void PrintTo(const Corner& corner, std::ostream* stream) { *stream << corner.source; }

std::vector<Corner> allCorners() {
  std::ifstream table(SCORIA_SOURCE_DIR "/tests/data/language-corners.tsv");
  std::vector<Corner> corners;
  std::string header;
  std::getline(table, header);
  for (Corner row; std::getline(table, row.name, '\t') && std::getline(table, row.source);) {
    corners.push_back(row);
  }
  return corners;
}

class LanguageCorner : public testing::TestWithParam<Corner> {
 protected:
  static void becomesPipelines(const std::string& variant, translator::ShaderKey key) {
    const auto devices = vulkan::physicalDevices();
    const auto physical = std::ranges::find_if(devices, &vulkan::PhysicalDevice::usable);
    ASSERT_NE(physical, devices.end());
    vulkan::Device& device = vulkan::Device::open(*physical);

    const auto options = frontend::parseOptions("-cl-std=CL3.0 " + variant, frontend::Stage::Build);
    const frontend::Result compiled =
        frontend::compile({.source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + GetParam().source,
                           .arguments = options.compilerArguments,
                           .target = device.target()});
    ASSERT_TRUE(compiled.ok) << compiled.log;
    const translator::Input modules[] = {{.spirv = compiled.spirv}};
    const translator::Program program(modules, options.translator, device.target());
    ASSERT_FALSE(program.kernels().empty());

    constexpr auto imageFormat = static_cast<uint8_t>(spv::ImageFormat::Rgba32f);
    const std::vector<translator::ArgumentClass> classes(8, {.image = {.storageFormat = imageFormat}});
    key.arguments = classes;
    for (size_t kernel = 0; kernel < program.kernels().size(); ++kernel) {
      const translator::Shader shader = program.translate(kernel, key);
      dump(shader.spirv, GetParam().name + variant + "." + program.kernels()[kernel].name);
      const uint32_t groupAndLocalSizes[] = {64, 1, 1, 256};
      const std::vector<vulkan::Binding> bindings =
          core::bindingsFor(*physical, shader.reflection.descriptors);
      const auto pipeline = vulkan::Pipeline::create(
          device, vulkan::PipelineSource{
                      shader.spirv, groupAndLocalSizes, shader.reflection.usesSubgroups, {}, bindings});
      EXPECT_NE(pipeline->handle(), VK_NULL_HANDLE);
    }
  }

  /// The `validated` script passes all that is in this folder to spirv-val.
  static void dump(const std::vector<uint32_t>& spirv, const std::string& name) {
    const char* folder = std::getenv("SCORIA_DUMP");
    ASSERT_NE(folder, nullptr) << "run this test with ctest";
    std::ofstream file(std::string(folder) + "/" + name + ".vk.spv", std::ios::binary);
    ASSERT_TRUE(file.write(reinterpret_cast<const char*>(spirv.data()), std::ssize(spirv) * 4));
  }
};

TEST_P(LanguageCorner, Optimised) { becomesPipelines("", {}); }

TEST_P(LanguageCorner, UnoptimisedForAnyLaunch) {
  becomesPipelines("-cl-opt-disable", {.generalRange = true, .overlappingBuffers = true});
}

INSTANTIATE_TEST_SUITE_P(All, LanguageCorner, testing::ValuesIn(allCorners()),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace scoria
