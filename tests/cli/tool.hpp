#pragma once

// For tests that run the scoria command as a user does. Every path has a space in it.

#include <gmock/gmock.h>

#include "tests/support/process.hpp"

namespace scoria::test {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Words = std::vector<std::string>;

inline constexpr const char* tool = SCORIA_BINARY_DIR "/bin/scoria";
inline constexpr const char* validated = SCORIA_BINARY_DIR "/tests/validated";
inline constexpr const char* everyPlatform = SCORIA_BINARY_DIR "/tests/every-platform";

struct ToolTest : testing::Test {
  static Outcome scoria(Words words, std::string_view input = "") {
    words.insert(words.begin(), tool);
    return execute(words, input);
  }

  static std::string succeeds(const Words& command, std::string_view input = "") {
    const Outcome outcome = execute(command, input);
    EXPECT_EQ(outcome.status, 0) << testing::PrintToString(command) << outcome.out << outcome.err;
    return outcome.out;
  }

  std::string file(std::string_view name, std::string_view bytes) const {
    writeFile(folder / name, bytes);
    return folder / name;
  }

  ScratchFolder folder;
};

}  // namespace scoria::test
