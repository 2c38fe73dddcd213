#include "layer/core/program_binary.hpp"

#include <gtest/gtest.h>

#include "layer/base/error.hpp"
#include "layer/base/hash.hpp"
#include "layer/base/serialize.hpp"

namespace scoria::core {
namespace {

using Bytes = std::vector<uint8_t>;

const ProgramBinary sample{
    .type = CL_PROGRAM_BINARY_TYPE_LIBRARY,
    .modules = {{ProgramBinary::Ignored | ProgramBinary::UniformGroups, {{7, 2, 0x1234}}, {0x07230203, 5}}}};

/// The sample as docs/binaries.md lays it out, without the checksum.
// clang-format off
const Bytes versionOne = {
    'S', 'c', 'o', 'r', 'i', 'a', 'C', 'L',  1, 0, 0, 0,  2, 0, 0, 0,  1, 0, 0, 0, 0, 0, 0, 0,
    36, 0, 0, 0,
    1, 0, 0, 0, 0, 0, 0, 0,  7, 0, 0, 0,  2, 0, 0, 0,  0x34, 0x12, 0, 0, 0, 0, 0, 0,
    2, 0, 0, 0, 0, 0, 0, 0,  3, 2, 0x23, 7,  5, 0, 0, 0};
// clang-format on

Bytes sealed(Bytes content) {
  for (const uint8_t byte : serialize(hashBytes(content.data(), content.size()))) content.push_back(byte);
  return content;
}

std::string refusal(std::span<const uint8_t> bytes) {
  try {
    decodeBinary(bytes);
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), CL_INVALID_BINARY);
    return error.what();
  }
  return "";
}

TEST(ProgramBinary, HasTheDocumentedLayout) {
  EXPECT_EQ(decodeBinary(sealed(versionOne)), sample);
  EXPECT_EQ(encodeBinary(sample), sealed(versionOne));
}

TEST(ProgramBinary, RefusesEveryTruncationAndEveryChangedByte) {
  const Bytes whole = encodeBinary(sample);
  for (size_t index = 0; index < whole.size(); ++index) {
    EXPECT_NE(refusal(std::span(whole).first(index)), "") << index;
    Bytes changed = whole;
    changed[index] ^= 0x10;
    EXPECT_NE(refusal(changed), "") << index;
  }
}

TEST(ProgramBinary, RefusesBadContentUnderAGoodChecksum) {
  const auto with = [](size_t index, uint8_t value) {
    Bytes changed = versionOne;
    changed[index] = value;
    return refusal(sealed(changed));
  };
  EXPECT_EQ(with(8, 2), "the binary was made by a later release of Scoria");
  // The type, the flags, and the top bytes of the three counts.
  for (const size_t index : {12, 25, 23, 35, 59})
    EXPECT_EQ(with(index, 0x7f), "the binary is malformed") << index;
}

}  // namespace
}  // namespace scoria::core
