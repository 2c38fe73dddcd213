#include "layer/core/program_binary.hpp"

#include <algorithm>
#include <array>

#include "layer/base/error.hpp"
#include "layer/base/hash.hpp"
#include "layer/base/serialize.hpp"

namespace scoria::core {
namespace {

struct Header {
  std::array<char, 8> magic = {'S', 'c', 'o', 'r', 'i', 'a', 'C', 'L'};
  uint32_t version = 1;
};

bool isWellFormed(const ProgramBinary& binary) {
  const bool knownType = binary.type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                         binary.type == CL_PROGRAM_BINARY_TYPE_LIBRARY ||
                         binary.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  const auto knownFlags = [](const auto& module) { return module.flags <= ProgramBinary::KnownFlags; };
  return knownType && !binary.modules.empty() && std::ranges::all_of(binary.modules, knownFlags);
}

}  // namespace

bool ProgramBinary::anyModuleHas(Flag flag) const {
  return std::ranges::any_of(modules, [&](const Module& module) { return (module.flags & flag) != 0; });
}

bool ProgramBinary::allModulesHave(Flag flag) const {
  return std::ranges::all_of(modules, [&](const Module& module) { return (module.flags & flag) != 0; });
}

std::vector<uint8_t> encodeBinary(const ProgramBinary& binary) {
  serialization::Writer writer{serialize(Header{}, binary)};
  writer(hashBytes(writer.bytes.data(), writer.bytes.size()));
  return std::move(writer.bytes);
}

ProgramBinary decodeBinary(std::span<const uint8_t> bytes) {
  const auto header = deserialize<Header>(bytes.first(std::min(bytes.size(), sizeof(Header))));
  require(header && header->magic == Header{}.magic, CL_INVALID_BINARY, "the binary was not made by Scoria");
  require(header->version == Header{}.version, CL_INVALID_BINARY,
          "the binary was made by a later release of Scoria");
  require(bytes.size() >= sizeof(Header) + sizeof(Hash), CL_INVALID_BINARY, "the binary is cut short");
  const std::span content = bytes.first(bytes.size() - sizeof(Hash));
  require(deserialize<Hash>(bytes.last(sizeof(Hash))) == hashBytes(content.data(), content.size()),
          CL_INVALID_BINARY, "the binary is damaged or cut short: its checksum does not match");
  std::optional<ProgramBinary> binary = deserialize<ProgramBinary>(content.subspan(sizeof(Header)));
  require(binary && isWellFormed(*binary), CL_INVALID_BINARY, "the binary is malformed");
  return std::move(*binary);
}

}  // namespace scoria::core
