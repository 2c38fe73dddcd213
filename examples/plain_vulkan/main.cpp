// Runs a translated kernel with Vulkan alone, guided by its reflection:
//
//   scoria translate sums.cl -o sums.spv --reflect sums.json
//   plain-vulkan sums.spv sums.json

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "compute.hpp"

namespace {

using Json = nlohmann::json;
using Bytes = std::vector<std::byte>;

/// A launch along x. An argument is a value's bytes, a buffer's address, or a local size of 32 bits.
struct Launch {
  uint32_t groups;
  uint32_t groupSize;
  std::vector<Bytes> arguments;
};

template <class T>
Bytes bytesOf(const T& value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

std::string readFile(const char* path) {
  std::ostringstream content;
  if (!(content << std::ifstream(path, std::ios::binary).rdbuf()))
    throw std::runtime_error(std::string("cannot read ") + path);
  return content.str();
}

Compute::Buffer upload(Compute& vulkan, const std::string& hex, size_t size) {
  const Compute::Buffer buffer = vulkan.createBuffer(std::max<size_t>(size, 1));
  for (size_t i = 0; i < hex.size() / 2; ++i)
    buffer.bytes[i] = static_cast<std::byte>(std::stoi(hex.substr(2 * i, 2), nullptr, 16));
  return buffer;
}

uint64_t uploadProgramData(Compute& vulkan, const Json& data) {
  const Compute::Buffer buffer = upload(vulkan, data.at("bytes"), data.at("size"));
  for (const size_t offset : data.at("relocations")) {
    uint64_t pointer = 0;
    std::memcpy(&pointer, buffer.bytes + offset, sizeof pointer);
    pointer += buffer.address;
    std::memcpy(buffer.bytes + offset, &pointer, sizeof pointer);
  }
  return buffer.address;
}

/// The value of a parameter that describes the range. It has no offset, and is one dispatch.
uint64_t rangeParameter(const std::string& kind, size_t axis, const Launch& launch) {
  if (kind == "workDimensions") return 1;
  if (kind == "globalSize") return axis == 0 ? uint64_t{launch.groups} * launch.groupSize : 1;
  if (kind == "groupCount") return axis == 0 ? launch.groups : 1;
  if (kind == "enqueuedGroupSize") return axis == 0 ? launch.groupSize : 1;
  if (kind == "globalOffset" || kind == "firstGlobalId" || kind == "firstGroupId") return 0;
  throw std::runtime_error("this example has no " + kind);
}

void run(Compute& vulkan, std::span<const uint32_t> spirv, const Json& reflection, const Launch& launch) {
  std::vector<uint32_t> constants = {launch.groupSize, 1, 1};
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const Json& argument = reflection.at("arguments").at(i);
    if (argument.at("kind") != "local") continue;
    constants.resize(argument.at("sizeConstant").get<size_t>() + 1);
    std::memcpy(&constants.back(), launch.arguments[i].data(), sizeof(uint32_t));
  }

  Bytes push((reflection.at("pushConstantSize").get<size_t>() + 3) / 4 * 4);
  const Compute::Buffer spill = upload(vulkan, "", reflection.at("spillSize"));
  const std::string tables = reflection.at("tables");
  for (const Json& parameter : reflection.at("parameters")) {
    const std::string kind = parameter.at("kind");
    const size_t index = parameter.at("index");
    const Bytes value = kind == "argument" ? launch.arguments.at(index)
                        : kind == "programData"
                            ? bytesOf(uploadProgramData(vulkan, reflection.at("programData")))
                        : kind == "tables" ? bytesOf(upload(vulkan, tables, tables.size() / 2).address)
                        : kind == "spill"  ? bytesOf(spill.address)
                                           : bytesOf(rangeParameter(kind, index, launch));
    std::byte* const block = parameter.at("in") == "spill" ? spill.bytes : push.data();
    std::copy_n(value.begin(), std::min<size_t>(value.size(), parameter.at("size")),
                block + parameter.at("offset").get<size_t>());
  }
  vulkan.run(spirv, reflection.at("entryPoint").get<std::string>().c_str(), constants, push, launch.groups);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: plain-vulkan SUMS.spv SUMS.json");
  const std::string shader = readFile(argv[1]);
  std::vector<uint32_t> spirv(shader.size() / 4);
  std::memcpy(spirv.data(), shader.data(), spirv.size() * 4);
  const Json reflection = Json::parse(readFile(argv[2]));
  Compute vulkan(reflection.at("features").get<std::vector<std::string>>());

  constexpr uint32_t groups = 4;
  constexpr uint32_t groupSize = 64;
  constexpr float scale = 0.5F;
  const Compute::Buffer in = vulkan.createBuffer(sizeof(float) * groups * groupSize);
  const Compute::Buffer out = vulkan.createBuffer(sizeof(float) * groups);
  float expected[groups] = {};
  for (uint32_t i = 0; i < groups * groupSize; ++i) {
    reinterpret_cast<float*>(in.bytes)[i] = static_cast<float>(i);
    expected[i / groupSize] += static_cast<float>(i << i % 4) * scale;
  }

  run(vulkan, spirv, reflection,
      {groups,
       groupSize,
       {bytesOf(out.address), bytesOf(in.address), bytesOf(uint32_t{sizeof(float) * groupSize}),
        bytesOf(scale)}});

  const std::span sums(reinterpret_cast<const float*>(out.bytes), groups);
  for (const float sum : sums) std::printf("%g\n", sum);
  if (!std::ranges::equal(sums, expected)) throw std::runtime_error("the sums are wrong");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
