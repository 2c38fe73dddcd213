#include "translator/ir/op.hpp"

#include <spirv/unified1/spirv.hpp11>
#include <unordered_map>

namespace scoria::ir {
namespace {

using namespace trait;

constexpr OpInfo table[] = {
#define SPIRV_OP(name, traits) {Op::name, #name, traits, static_cast<uint32_t>(spv::Op::Op##name)},
#define OWN_OP(name, traits) {Op::name, #name, traits, 0},
#include "translator/ir/ops.def"
#undef SPIRV_OP
#undef OWN_OP
};

}  // namespace

std::span<const OpInfo> allOps() { return table; }

const OpInfo& info(Op op) { return table[static_cast<size_t>(op)]; }

std::optional<Op> opForSpirv(uint32_t opcode) {
  // Never destroyed: another thread may still be translating while the process exits.
  static const auto* const byOpcode = [] {
    std::unordered_map<uint32_t, Op> map;
    for (const OpInfo& entry : table) {
      if (entry.spirvOpcode != 0) map.emplace(entry.spirvOpcode, entry.op);
    }
    return new std::unordered_map(std::move(map));
  }();
  const auto found = byOpcode->find(opcode);
  return found == byOpcode->end() ? std::nullopt : std::optional(found->second);
}

}  // namespace scoria::ir
