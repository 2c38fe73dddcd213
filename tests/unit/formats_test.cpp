#include <GL/glcorearb.h>
#include <gtest/gtest.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "formats/format.hpp"
#include "layer/base/opencl.hpp"

namespace scoria::formats {
namespace {

std::string contentOf(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(SCORIA_SOURCE_DIR "/" + path).rdbuf();
  return text.str();
}

TEST(Formats, EveryRequiredGlFormatMapsAsListed) {
  std::istringstream lines(contentOf("tests/data/gl-formats.tsv"));
  std::string line;
  std::getline(lines, line);
  size_t rows = 0;
  for (std::string gl, order, type, vulkan; std::getline(lines, line); ++rows) {
    std::istringstream(line) >> gl >> order >> type >> vulkan;
    const auto format = std::ranges::find_if(
        all(), [&](const Format& row) { return row.gl.text == gl || row.glUnsized.text == gl; });
    ASSERT_NE(format, all().end()) << gl;
    EXPECT_EQ(format->order.text, order);
    EXPECT_EQ(format->type.text, type);
    EXPECT_EQ(format->vulkan.text, vulkan);
    EXPECT_EQ(findGl((format->gl.text == gl ? format->gl : format->glUnsized).value), &*format);
  }
  EXPECT_EQ(rows, 43);
  EXPECT_EQ(findGl(GL_RG16F), find(CL_RG, CL_HALF_FLOAT));
  EXPECT_EQ(findGl(GL_RGB9_E5), nullptr);
  EXPECT_EQ(findGl(0), nullptr);
}

TEST(Formats, OtherOrdersAreSwizzlesOfTheSameBytes) {
  const auto expect = [](uint32_t order, uint32_t type, VkFormat vulkan, uint32_t bytes,
                         std::string_view swizzle) {
    const Format* format = find(order, type);
    ASSERT_NE(format, nullptr);
    EXPECT_EQ(format->vulkan.value, vulkan);
    EXPECT_EQ(format->texelBytes, bytes);
    EXPECT_EQ(format->swizzle, swizzle);
  };
  expect(CL_A, CL_FLOAT, VK_FORMAT_R32_SFLOAT, 4, "000r");
  expect(CL_RA, CL_SIGNED_INT16, VK_FORMAT_R16G16_SINT, 4, "r00g");
  expect(CL_ARGB, CL_UNORM_INT8, VK_FORMAT_R8G8B8A8_UNORM, 4, "gbar");
  expect(CL_BGRA, CL_SNORM_INT8, VK_FORMAT_R8G8B8A8_SNORM, 4, "bgra");
  expect(CL_LUMINANCE, CL_HALF_FLOAT, VK_FORMAT_R16_SFLOAT, 2, "rrr1");
  expect(CL_INTENSITY, CL_UNORM_INT8, VK_FORMAT_R8_UNORM, 1, "rrrr");
  expect(CL_RGB, CL_UNORM_SHORT_555, VK_FORMAT_A1R5G5B5_UNORM_PACK16, 2, "rgb1");
  EXPECT_EQ(find(CL_LUMINANCE, CL_SIGNED_INT8), nullptr);
  EXPECT_EQ(find(CL_ARGB, CL_FLOAT), nullptr);
}

TEST(Formats, EachIsDefinedByOpenClAndListedOnce) {
  for (const Format& format : all()) {
    EXPECT_TRUE(isDefined(format.order.value, format.type.value));
    EXPECT_EQ(find(format.order.value, format.type.value), &format);
  }
}

TEST(Formats, TheManualHasTheTable) {
  std::ostringstream table;
  table << "| Order | Type | Bytes | Vulkan | Swizzle | OpenGL |\n| --- | --- | --- | --- | --- | --- |\n";
  for (const Format& format : all()) {
    const bool hasBoth = format.gl.value != 0 && format.glUnsized.value != 0;
    table << "| " << format.order.text << " | " << format.type.text << " | " << format.texelBytes << " | "
          << format.vulkan.text.substr(std::string_view("VK_FORMAT_").size()) << " | "
          << (format.swizzle == "rgba" ? "" : format.swizzle) << " | " << format.gl.text
          << (hasBoth ? ", " : "") << format.glUnsized.text << " |\n";
  }
  EXPECT_TRUE(contentOf("docs/images.md").ends_with("\n\n" + table.str())) << "It must end with:\n"
                                                                           << table.str();
}

}  // namespace
}  // namespace scoria::formats
