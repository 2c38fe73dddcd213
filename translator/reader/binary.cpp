#define SPV_ENABLE_UTILITY_CODE

#include "translator/reader/binary.hpp"

#include <algorithm>

#include "translator/error.hpp"
#include "translator/ir/budget.hpp"
#include "translator/reader/limits.hpp"

namespace scoria::translator::reader {
namespace {

constexpr size_t headerWords = 5;
constexpr uint32_t firstVersion = 0x10000;
constexpr uint32_t lastVersion = 0x10600;

void require(bool holds, const char* fault) {
  if (!holds) throw Error(std::string("malformed SPIR-V: ") + fault);
}

template <class T>
std::string nameOrNumber(const char* name, T value) {
  return std::string_view(name) != "Unknown" ? name
                                             : "number " + std::to_string(static_cast<uint32_t>(value));
}

}  // namespace

std::string nameOf(spv::Op op) { return nameOrNumber(spv::OpToString(op), op); }
std::string nameOf(spv::Capability capability) {
  return nameOrNumber(spv::CapabilityToString(capability), capability);
}
std::string nameOf(spv::BuiltIn builtIn) { return nameOrNumber(spv::BuiltInToString(builtIn), builtIn); }
std::string nameOf(spv::StorageClass storage) {
  return nameOrNumber(spv::StorageClassToString(storage), storage);
}

std::string Statement::string(size_t index) const {
  std::string text;
  for (;; ++index) {
    const uint32_t word = (*this)[index];
    for (unsigned shift = 0; shift < 32; shift += 8) {
      const auto letter = static_cast<char>(word >> shift);
      if (letter == '\0') {
        ir::Budget::spend(text.capacity());
        return text;
      }
      text += letter;
    }
  }
}

uint32_t Statement::resultId() const {
  bool hasResult = false;
  bool hasType = false;
  spv::HasResultAndType(op, &hasResult, &hasType);
  const size_t index = hasType ? 1 : 0;
  return hasResult && index < size() ? operands[index] : 0;
}

void Statement::fail(const std::string& fault) const {
  const uint32_t id = resultId();
  throw Error("malformed SPIR-V: " + nameOf(op) + (id != 0 ? " %" + std::to_string(id) : "") + ": " + fault);
}

Binary::Binary(std::span<const uint32_t> words) {
  require(words.size() >= headerWords, "it is shorter than a header");
  if (words.size_bytes() > maxModuleBytes) {
    throw Error("the SPIR-V module is larger than the limit of " + std::to_string(maxModuleBytes) + " bytes");
  }
  if (words[0] == __builtin_bswap32(spv::MagicNumber)) {
    swapped_.reserve(words.size());
    for (uint32_t word : words) swapped_.push_back(__builtin_bswap32(word));
    words = swapped_;
  }
  require(words[0] == spv::MagicNumber, "it does not start with the magic number");
  if (words[1] < firstVersion || words[1] > lastVersion) {
    throw Error("SPIR-V version " + std::to_string(words[1] >> 16) + "." +
                std::to_string(words[1] >> 8 & 0xff) + " is not supported");
  }
  idBound_ = words[3];
  if (idBound_ > maxIdBound) {
    throw Error("the SPIR-V module has more ids than the limit of " + std::to_string(maxIdBound));
  }

  statements_.reserve(words.size() / 4);
  for (words = words.subspan(headerWords); !words.empty();) {
    const size_t length = words[0] >> spv::WordCountShift;
    require(length > 0, "an instruction has a length of zero");
    require(length <= words.size(), "it ends in the middle of an instruction");
    statements_.push_back({static_cast<spv::Op>(words[0] & spv::OpCodeMask), words.subspan(1, length - 1)});
    words = words.subspan(length);
  }
  findFunctions();
  require(std::ranges::count(globals(), spv::Op::OpMemoryModel, &Statement::op) == 1,
          "it does not have exactly one OpMemoryModel");
}

void Binary::findFunctions() {
  const auto end = statements_.end();
  auto start = std::ranges::find(statements_, spv::Op::OpFunction, &Statement::op);
  globalCount_ = static_cast<size_t>(start - statements_.begin());
  while (start != end) {
    const auto last = std::ranges::find(start, end, spv::Op::OpFunctionEnd, &Statement::op);
    require(last != end, "it ends in the middle of a function");
    functions_.emplace_back(start, last);
    start = std::ranges::find(last, end, spv::Op::OpFunction, &Statement::op);
  }
}

}  // namespace scoria::translator::reader
