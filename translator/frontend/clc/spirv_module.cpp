#include "translator/frontend/clc/spirv_module.hpp"

#include "translator/frontend/clc/error.hpp"

namespace scoria::clc {
namespace {

constexpr uint32_t version14 = 0x00010400;

constexpr std::pair<spv::Capability, llvm::StringRef> capabilityExtensions[] = {
    {spv::CapabilityBitInstructions, "SPV_KHR_bit_instructions"},
    {spv::CapabilityGroupNonUniformRotateKHR, "SPV_KHR_subgroup_rotate"},
    {spv::CapabilityAtomicFloat16AddEXT, "SPV_EXT_shader_atomic_float16_add"},
    {spv::CapabilityAtomicFloat16AddEXT, "SPV_EXT_shader_atomic_float_add"},
    {spv::CapabilityAtomicFloat32AddEXT, "SPV_EXT_shader_atomic_float_add"},
    {spv::CapabilityAtomicFloat64AddEXT, "SPV_EXT_shader_atomic_float_add"},
    {spv::CapabilityAtomicFloat16MinMaxEXT, "SPV_EXT_shader_atomic_float_min_max"},
    {spv::CapabilityAtomicFloat32MinMaxEXT, "SPV_EXT_shader_atomic_float_min_max"},
    {spv::CapabilityAtomicFloat64MinMaxEXT, "SPV_EXT_shader_atomic_float_min_max"}};

}  // namespace

Words withString(Words words, llvm::StringRef text) {
  const size_t start = words.size();
  words.resize(start + text.size() / 4 + 1, 0);
  std::ranges::copy(text, reinterpret_cast<char*>(&words[start]));
  return words;
}

void Section::add(spv::Op op, llvm::ArrayRef<uint32_t> first, llvm::ArrayRef<uint32_t> rest) {
  const size_t count = 1 + first.size() + rest.size();
  if (count > spv::OpCodeMask) throw Error("a name, a switch or a list is longer than SPIR-V allows");
  words_.push_back(count << spv::WordCountShift | op);
  words_.insert(words_.end(), first.begin(), first.end());
  words_.insert(words_.end(), rest.begin(), rest.end());
}

Id SpirvModule::intern(spv::Op op, Id type, llvm::ArrayRef<uint32_t> operands) {
  Words key = {op, type};
  key.append(operands.begin(), operands.end());
  if (const Id known = interned_.lookup(key)) return known;
  const Id id = newId();
  interned_[llvm::ArrayRef(key).copy(keys_)] = id;
  globals.add(op, type == 0 ? Words{id} : Words{type, id}, operands);
  return id;
}

std::vector<uint32_t> SpirvModule::finish() {
  for (const auto& [capability, extension] : capabilityExtensions) {
    if (capabilities_.contains(capability)) requireExtension(extension);
  }
  Section all;
  for (const uint32_t capability : capabilities_) all.add(spv::OpCapability, capability);
  for (const llvm::StringRef extension : extensions_) all.add(spv::OpExtension, withString({}, extension));
  all.add(spv::OpExtInstImport, withString({openClStd_}, "OpenCL.std"));
  all.add(spv::OpMemoryModel, {spv::AddressingModelPhysical64, spv::MemoryModelOpenCL});
  for (const Section* section :
       {&entryPoints, &executionModes, &strings, &names, &decorations_, &globals, &functions}) {
    all.append(*section);
  }
  std::vector<uint32_t> words = all.release();
  words.insert(words.begin(), {spv::MagicNumber, version14, 0, bound_, 0});
  return words;
}

}  // namespace scoria::clc
