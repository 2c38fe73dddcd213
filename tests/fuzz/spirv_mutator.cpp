// Mutations of SPIR-V for libFuzzer. Most changes of bytes would break the framing, and most changes of words
// the types, so that the module would not get past the reader.

#include <algorithm>
#include <cstring>
#include <random>
#include <spirv/unified1/spirv.hpp11>
#include <vector>

#include "tests/fuzz/translate.hpp"

namespace {

constexpr size_t headerWords = 5;
constexpr size_t variantWord = 2;
constexpr size_t boundWord = 3;

class Mutator {
 public:
  Mutator(std::vector<uint32_t>& words, std::minstd_rand& random) : words_(words), random_(random) {
    for (size_t at = headerWords; at < words.size(); at += length(at)) {
      if (length(at) == 0 || at + length(at) > words.size()) break;
      starts_.push_back(at);
    }
  }

  /// Changes one instruction. False if there is none.
  bool run() {
    if (starts_.empty()) return false;
    const size_t start = find([&](size_t at) { return length(at) > 1; });
    const size_t other = find([](size_t) { return true; });
    const size_t position = length(start) > 1 ? 1 + random_() % (length(start) - 1) : 0;
    uint32_t& operand = words_[start + position];
    constexpr uint32_t corners[] = {0, 1, 3, 8, 16, 31, 32, 64, 0x10000, 0x7fffffff, 0x80000000, 0xffffffff};
    switch (random_() % 16) {
      case 0: words_.erase(iterator(start), iterator(start + length(start))); break;
      case 1:
        std::rotate(iterator(std::min(start, other)), iterator(start), iterator(start + length(start)));
        break;
      case 2: words_[start] = (words_[start] & ~0xffffU) | (words_[other] & 0xffffU); break;
      case 3: words_[start] += static_cast<uint32_t>(random_() % 17) - 8; break;
      case 4: operand += static_cast<uint32_t>(random_() % 9) - 4; break;
      case 5: operand ^= 1U << random_() % 32; break;
      case 6: words_[variantWord] ^= 1U << random_() % 10; break;
      case 7: {
        const size_t constant = find([&](size_t at) { return op(at) == spv::Op::OpConstant; });
        words_[constant + length(constant) - 1] = corners[random_() % std::size(corners)];
        break;
      }
      case 8:
      case 9: {
        const size_t alike = find([&](size_t at) { return words_[at] == words_[start]; });
        if (position < length(alike)) operand = words_[alike + position];
        break;
      }
      case 10: duplicate(start); break;
      case 11: operand = words_[std::min(other + position, words_.size() - 1)]; break;
      default: operand = sameTyped(operand, start);
    }
    return true;
  }

 private:
  size_t length(size_t start) const { return words_[start] >> 16; }
  spv::Op op(size_t start) const { return static_cast<spv::Op>(words_[start] & 0xffff); }
  std::vector<uint32_t>::iterator iterator(size_t index) const {
    return words_.begin() + static_cast<ptrdiff_t>(index);
  }

  /// A random instruction, which is wanted if any is.
  size_t find(auto isWanted) const {
    size_t found = starts_[random_() % starts_.size()];
    unsigned count = 0;
    for (const size_t at : starts_) {
      if (isWanted(at) && random_() % ++count == 0) found = at;
    }
    return found;
  }

  /// Another value of the type of `id` from before `user`, or another label.
  uint32_t sameTyped(uint32_t id, size_t user) const {
    const auto isLabel = [&](size_t at) { return op(at) == spv::Op::OpLabel && length(at) == 2; };
    const auto isValue = [&](size_t at) {
      return op(at) >= spv::Op::OpConstant && op(at) != spv::Op::OpStore && length(at) > 2;
    };
    const size_t source = find(
        [&](size_t at) { return isLabel(at) ? words_[at + 1] == id : isValue(at) && words_[at + 2] == id; });
    if (!isLabel(source) && !isValue(source)) return id;
    const size_t choice = find([&](size_t at) {
      return isLabel(source) ? isLabel(at) : at < user && isValue(at) && words_[at + 1] == words_[source + 1];
    });
    return isLabel(choice) ? words_[choice + 1] : isValue(choice) ? words_[choice + 2] : id;
  }

  /// The copy goes before the original, and takes a new id where that seems to have one.
  void duplicate(size_t start) {
    std::vector<uint32_t> copy(iterator(start), iterator(start + length(start)));
    if (copy.size() > 2 && op(start) != spv::Op::OpStore) copy[2] = words_[boundWord]++;
    words_.insert(iterator(start), copy.begin(), copy.end());
  }

  std::vector<uint32_t>& words_;
  std::minstd_rand& random_;
  std::vector<size_t> starts_;
};

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<uint32_t> words = scoria::fuzz::wordsOf({data, size});
  if (random() % 16 == 0 || !Mutator(words, random).run() || words.size() * 4 > capacity)
    return LLVMFuzzerMutate(data, size, capacity);
  std::memcpy(data, words.data(), words.size() * 4);
  return words.size() * 4;
}
