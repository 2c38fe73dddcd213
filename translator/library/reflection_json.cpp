#include "translator/library/reflection_json.hpp"

#include <nlohmann/json.hpp>

#include "translator/library/requirements.hpp"
#include "translator/library/target_text.hpp"

namespace scoria::library {
namespace {

using Json = nlohmann::ordered_json;
using namespace translator;

const char* nameOf(ArgumentKind kind) {
  switch (kind) {
    case ArgumentKind::Value: return "value";
    case ArgumentKind::GlobalBuffer: return "global";
    case ArgumentKind::ConstantBuffer: return "constant";
    case ArgumentKind::LocalBuffer: return "local";
    case ArgumentKind::Image: return "image";
    case ArgumentKind::Sampler: return "sampler";
  }
  return "";
}

const char* nameOf(ParameterKind kind) {
  switch (kind) {
    case ParameterKind::Argument: return "argument";
    case ParameterKind::WorkDimensions: return "workDimensions";
    case ParameterKind::GlobalOffset: return "globalOffset";
    case ParameterKind::GlobalSize: return "globalSize";
    case ParameterKind::GroupCount: return "groupCount";
    case ParameterKind::EnqueuedGroupSize: return "enqueuedGroupSize";
    case ParameterKind::FirstGlobalId: return "firstGlobalId";
    case ParameterKind::FirstGroupId: return "firstGroupId";
    case ParameterKind::ProgramData: return "programData";
    case ParameterKind::Tables: return "tables";
    case ParameterKind::PrintfBuffer: return "printfBuffer";
    case ParameterKind::Spill: return "spill";
    case ParameterKind::FaultBuffer: return "faultBuffer";
    case ParameterKind::BufferSize: return "bufferSize";
    case ParameterKind::BufferOffset: return "bufferOffset";
    case ParameterKind::ImageAddress: return "imageAddress";
    case ParameterKind::ImageRowPitch: return "imageRowPitch";
    case ParameterKind::ImageSlicePitch: return "imageSlicePitch";
    case ParameterKind::ImageWidth: return "imageWidth";
    case ParameterKind::ImageHeight: return "imageHeight";
    case ParameterKind::ImageDepth: return "imageDepth";
    case ParameterKind::ImageLayers: return "imageLayers";
    case ParameterKind::ImageSamples: return "imageSamples";
    case ParameterKind::ImageChannelOrder: return "imageChannelOrder";
    case ParameterKind::ImageChannelType: return "imageChannelType";
    case ParameterKind::SamplerLeastLevel: return "samplerLeastLevel";
    case ParameterKind::SamplerGreatestLevel: return "samplerGreatestLevel";
  }
  return "";
}

const char* nameOf(PrintfArgument::Kind kind) {
  switch (kind) {
    case PrintfArgument::Kind::Integer: return "integer";
    case PrintfArgument::Kind::Float: return "float";
    case PrintfArgument::Kind::Pointer: return "pointer";
  }
  return "";
}

const char* nameOf(Descriptor::Kind kind) {
  switch (kind) {
    case Descriptor::Kind::SampledImage: return "sampledImage";
    case Descriptor::Kind::StorageImage: return "storageImage";
    case Descriptor::Kind::UniformTexelBuffer: return "uniformTexelBuffer";
    case Descriptor::Kind::StorageTexelBuffer: return "storageTexelBuffer";
    case Descriptor::Kind::Sampler: return "sampler";
  }
  return "";
}

const char* nameOf(SamplerMode::Addressing addressing) {
  switch (addressing) {
    case SamplerMode::Addressing::None:
    case SamplerMode::Addressing::ClampToEdge: return "clampToEdge";
    case SamplerMode::Addressing::Clamp: return "clampToBorder";
    case SamplerMode::Addressing::Repeat: return "repeat";
    case SamplerMode::Addressing::MirroredRepeat: return "mirroredRepeat";
  }
  return "";
}

const char* nameOf(Access access) {
  if (access.writes) return access.reads ? "read-write" : "write";
  return access.reads ? "read" : "none";
}

std::string hex(const std::vector<uint8_t>& bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const uint8_t byte : bytes) {
    text += digits[byte / 16];
    text += digits[byte % 16];
  }
  return text;
}

Json arguments(const KernelInfo& kernel, const Reflection& reflection) {
  Json list = Json::array();
  uint32_t sizeConstant = firstLocalSizeConstant;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const Argument& argument = kernel.arguments[i];
    Json entry;
    if (argument.source) {
      entry["name"] = argument.source->name;
      entry["type"] = argument.source->typeName;
    }
    entry["kind"] = nameOf(argument.kind);
    if (argument.kind == ArgumentKind::Value) {
      entry["size"] = argument.size;
    } else if (argument.kind == ArgumentKind::LocalBuffer) {
      entry["sizeConstant"] = sizeConstant++;
    } else if (argument.kind != ArgumentKind::Sampler) {
      entry["access"] = nameOf(reflection.argumentAccess.at(i));
    }
    list.push_back(entry);
  }
  return list;
}

Json parameters(const Reflection& reflection) {
  Json list = Json::array();
  for (const Parameter& parameter : reflection.parameters) {
    list.push_back({{"kind", nameOf(parameter.kind)},
                    {"index", parameter.index},
                    {"in", parameter.spilled ? "spill" : "pushConstants"},
                    {"offset", parameter.offset},
                    {"size", parameter.size}});
  }
  return list;
}

Json descriptors(const Reflection& reflection) {
  Json list = Json::array();
  for (const Descriptor& descriptor : reflection.descriptors) {
    Json entry = {{"binding", list.size()}, {"kind", nameOf(descriptor.kind)}};
    if (descriptor.kind == Descriptor::Kind::Sampler) {
      entry["addressMode"] = nameOf(descriptor.sampler.addressing);
      entry["unnormalizedCoordinates"] = !descriptor.sampler.normalized;
    } else {
      entry["argument"] = descriptor.argument;
    }
    list.push_back(entry);
  }
  return list;
}

Json printfCalls(const Reflection& reflection) {
  Json calls = Json::array();
  for (const PrintfCall& call : reflection.printfCalls) {
    Json list = Json::array();
    for (const PrintfArgument& argument : call) {
      list.push_back(
          {{"kind", nameOf(argument.kind)}, {"laneBytes", argument.laneBytes}, {"lanes", argument.lanes}});
    }
    calls.push_back(list);
  }
  return calls;
}

}  // namespace

std::string reflectionJson(const KernelInfo& kernel, const ProgramData& data, const Shader& shader,
                           const ShaderKey& key, const Target& target) {
  const Reflection& reflection = shader.reflection;
  const Requirements needs = requirementsOf(shader.spirv, target);
  Json json;
  json["version"] = 1;
  json["kernel"] = kernel.name;
  json["entryPoint"] = "main";
  json["target"] = targetText(target);
  json["features"] = needs.features;
  json["extensions"] = needs.extensions;
  json["generalRange"] = key.generalRange;
  json["distinctBuffers"] = !key.overlappingBuffers;
  json["requiredGroupSize"] = kernel.requiredGroupSize ? Json(*kernel.requiredGroupSize) : Json();
  json["requiredSubgroupSize"] = reflection.usesSubgroups ? Json(target.subgroupSize) : Json();
  json["usesGroups"] = reflection.usesGroups;
  json["localMemorySize"] = kernel.localMemorySize;
  json["arguments"] = arguments(kernel, reflection);
  json["untrackedAccess"] = nameOf(reflection.untrackedAccess);
  json["pushConstantSize"] = reflection.pushConstantSize;
  json["spillSize"] = reflection.spillSize;
  json["parameters"] = parameters(reflection);
  json["descriptors"] = descriptors(reflection);
  json["programData"] = {{"size", data.size},
                         {"alignment", data.alignment},
                         {"access", nameOf(reflection.programDataAccess)},
                         {"bytes", hex(data.bytes)},
                         {"relocations", data.relocations}};
  json["tables"] = hex(reflection.tables);
  json["printfCalls"] = printfCalls(reflection);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace scoria::library
