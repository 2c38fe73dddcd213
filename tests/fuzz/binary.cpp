// Program binaries, as clCreateProgramWithBinary takes them. Each input is tried as it is and with the right
// checksum after it, which no mutation would find.

#include "layer/base/error.hpp"
#include "layer/base/hash.hpp"
#include "layer/base/serialize.hpp"
#include "layer/core/program_binary.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/translate.hpp"

namespace {

using namespace scoria;

void load(std::span<const uint8_t> bytes) {
  core::ProgramBinary binary;
  try {
    binary = core::decodeBinary(bytes);
  } catch (const Error&) {
    return;
  }
  fuzz::expect(std::ranges::equal(core::encodeBinary(binary), bytes),
               "a binary that loads is saved as it was");
  std::vector<std::vector<translator::Specialization>> specializations;
  std::vector<translator::Input> inputs;
  for (const core::ProgramBinary::Module& module : binary.modules) {
    std::vector<translator::Specialization>& values = specializations.emplace_back();
    for (const core::ProgramBinary::Specialization& value : module.specializations)
      values.push_back({value.id, value.size, value.bits});
    inputs.push_back({module.spirv, values});
  }
  fuzz::translateAll(inputs, binary.modules.front().flags);
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  load({data, size});
  serialization::Writer summed{{data, data + size}};
  summed(hashBytes(data, size));
  load(summed.bytes);
  return 0;
}
