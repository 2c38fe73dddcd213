// Mutations of SPIR-V for libFuzzer.

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "tests/fuzz/translate.hpp"

namespace {

constexpr size_t headerWords = 5;

/// Changes one instruction and keeps the framing, which most changes of bytes would break.
void mutate(std::vector<uint32_t>& words, const std::vector<size_t>& starts, std::minstd_rand& random) {
  const size_t start = starts[random() % starts.size()];
  const size_t other = starts[random() % starts.size()];
  const size_t length = words[start] >> 16;
  const auto at = [&](size_t index) { return words.begin() + static_cast<ptrdiff_t>(index); };
  const size_t position = length > 1 ? 1 + random() % (length - 1) : 0;
  uint32_t& operand = words[start + position];
  switch (random() % 8) {
    case 0: words.erase(at(start), at(start + length)); break;
    case 1: std::rotate(at(std::min(start, other)), at(start), at(start + length)); break;
    case 2: words[start] = (words[start] & ~0xffffU) | (words[other] & 0xffffU); break;
    case 3: words[start] += static_cast<uint32_t>(random() % 17) - 8; break;
    case 4: operand += static_cast<uint32_t>(random() % 9) - 4; break;
    case 5: operand ^= 1U << random() % 32; break;
    default: operand = words[std::min(other + position, words.size() - 1)];
  }
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<uint32_t> words = scoria::fuzz::wordsOf({data, size});
  std::vector<size_t> starts;
  for (size_t at = headerWords; at < words.size(); at += words[at] >> 16) {
    if (words[at] >> 16 == 0 || at + (words[at] >> 16) > words.size()) break;
    starts.push_back(at);
  }
  if (starts.empty() || random() % 8 == 0) return LLVMFuzzerMutate(data, size, capacity);
  mutate(words, starts, random);
  std::memcpy(data, words.data(), words.size() * 4);
  return words.size() * 4;
}
