#include "translator/reader/program_data.hpp"

#include <algorithm>
#include <cstring>

#include "translator/reader/context.hpp"
#include "translator/reader/limits.hpp"

namespace scoria::translator::reader {

ProgramData layOutProgramData(std::vector<ir::Variable*> variables, VariableOffsets& offsets) {
  // Those that start as zero go last, where they need no bytes.
  std::ranges::sort(variables, {}, [](const ir::Variable* variable) {
    return std::pair(variable->bytes.empty(), variable->id());
  });
  ProgramData data;
  for (ir::Variable* variable : variables) {
    const uint64_t offset = alignUp(data.size, variable->alignment);
    while (!offsets.emplace(variable->name, offset).second)
      variable->name += "." + std::to_string(variable->id());
    data.size = offset + variable->size;
    data.alignment = std::max(data.alignment, variable->alignment);
    if (variable->type().space == ir::Space::Global) data.globalVariableSize += variable->size;
    if (variable->bytes.empty()) continue;
    Context::limit(offset + variable->bytes.size(), maxInitializerBytes,
                   "the size of the initialised variables");
    data.bytes.resize(offset);
    data.bytes.insert(data.bytes.end(), variable->bytes.begin(), variable->bytes.end());
  }

  for (const ir::Variable* variable : variables) {
    for (const ir::Variable::Relocation& relocation : variable->relocations) {
      const uint64_t at = offsets.at(variable->name) + relocation.offset;
      uint64_t address = 0;
      std::memcpy(&address, &data.bytes[at], sizeof address);
      address += offsets.at(relocation.target->name);
      std::memcpy(&data.bytes[at], &address, sizeof address);
      data.relocations.push_back(at);
    }
  }
  return data;
}

}  // namespace scoria::translator::reader
