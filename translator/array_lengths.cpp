#include "translator/array_lengths.hpp"

#include <spirv/unified1/spirv.hpp11>
#include <unordered_map>

#include "translator/error.hpp"

namespace scoria::translator {
namespace {

using spv::Op;

/// The operations of MemoryWriter::arrayLength.
uint32_t compute(Op op, uint32_t a, uint32_t b) {
  switch (op) {
    case Op::OpIAdd: return a + b;
    case Op::OpBitwiseAnd: return a & b;
    case Op::OpUDiv: return a / b;
    default: throw Error("internal error: an array length that cannot be folded");
  }
}

}  // namespace

std::vector<uint32_t> foldArrayLengths(std::span<const uint32_t> shader,
                                       std::span<const uint32_t> constants) {
  constexpr size_t headerWords = 5;
  std::vector<uint32_t> folded(shader.begin(), shader.begin() + headerWords);
  std::unordered_map<uint32_t, uint32_t> values;
  std::span<const uint32_t> rest = shader.subspan(headerWords);
  const auto next = [&] { return static_cast<Op>(rest[0] & spv::OpCodeMask); };
  while (next() != Op::OpFunction) {
    const std::span<const uint32_t> words = rest.first(rest[0] >> spv::WordCountShift);
    if (next() == Op::OpDecorate && static_cast<spv::Decoration>(words[2]) == spv::Decoration::SpecId)
      values[words[1]] = constants[words[3]];
    if (next() == Op::OpConstant) values[words[2]] = words[3];
    if (next() == Op::OpSpecConstantOp) {
      const uint32_t value = compute(static_cast<Op>(words[3]), values.at(words[4]), values.at(words[5]));
      values[words[2]] = value;
      const uint32_t head = 4 << spv::WordCountShift | static_cast<uint32_t>(Op::OpConstant);
      folded.insert(folded.end(), {head, words[1], words[2], value});
    } else {
      folded.insert(folded.end(), words.begin(), words.end());
    }
    rest = rest.subspan(words.size());
  }
  folded.insert(folded.end(), rest.begin(), rest.end());
  return folded;
}

}  // namespace scoria::translator
