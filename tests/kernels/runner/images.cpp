#include "tests/kernels/runner/images.hpp"

#include <algorithm>

#include "formats/format.hpp"

namespace scoria::test {
namespace {

cl_uint constantNamed(const std::string& name) {
  static const std::map<std::string, cl_uint> constants = [] {
    std::map<std::string, cl_uint> names = {{"0", CL_FALSE},
                                            {"1", CL_TRUE},
                                            {"normalized_coords", CL_SAMPLER_NORMALIZED_COORDS},
                                            {"addressing_mode", CL_SAMPLER_ADDRESSING_MODE},
                                            {"filter_mode", CL_SAMPLER_FILTER_MODE},
                                            {"NONE", CL_ADDRESS_NONE},
                                            {"CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE},
                                            {"CLAMP", CL_ADDRESS_CLAMP},
                                            {"REPEAT", CL_ADDRESS_REPEAT},
                                            {"MIRRORED_REPEAT", CL_ADDRESS_MIRRORED_REPEAT},
                                            {"NEAREST", CL_FILTER_NEAREST},
                                            {"LINEAR", CL_FILTER_LINEAR},
                                            {"1d", CL_MEM_OBJECT_IMAGE1D},
                                            {"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY},
                                            {"2d", CL_MEM_OBJECT_IMAGE2D},
                                            {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY},
                                            {"3d", CL_MEM_OBJECT_IMAGE3D}};
    for (const formats::Format& format : formats::all()) {
      for (const formats::Name& part : {format.order, format.type})
        names.emplace(part.text.substr(3), part.value);
    }
    return names;
  }();
  const auto found = constants.find(name);
  if (found == constants.end()) throw std::runtime_error("unknown name: " + name);
  return found->second;
}

}  // namespace

CaseArgument parseSampler(const std::vector<std::string>& words) {
  CaseArgument argument{.kind = CaseArgument::Kind::Sampler};
  for (const std::string& word : words) argument.sampler.push_back(constantNamed(word));
  argument.sampler.push_back(0);
  return argument;
}

size_t takeImageProperties(std::vector<std::string>& words, CaseArgument& image) {
  const auto take = [&](const char* key) {
    const auto found = std::ranges::find(words, key);
    if (found == words.end()) return std::string("1");
    std::string value = words.at(found - words.begin() + 1);
    words.erase(found, found + 2);
    return value;
  };
  image.kind = CaseArgument::Kind::Image;
  image.format = {constantNamed(take("image_channel_order")), constantNamed(take("image_channel_data_type"))};
  image.shape = {constantNamed(take("image_type")), std::stoul(take("image_width")),
                 std::stoul(take("image_height")), std::stoul(take("image_depth")),
                 std::stoul(take("image_array_size"))};
  return image.shape.image_width * image.shape.image_height * image.shape.image_depth *
         image.shape.image_array_size;
}

}  // namespace scoria::test
