// The options of clBuildProgram, clCompileProgram and clLinkProgram.

#include "translator/frontend/options.hpp"

#include <algorithm>

#include "tests/fuzz/target.hpp"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace scoria::frontend;
  constexpr std::string_view harmless[] = {"-D", "-U", "-I", "-W", "-w", "-cl-"};
  for (const Stage stage : {Stage::Build, Stage::Compile, Stage::Link}) {
    try {
      const BuildOptions options =
          parseOptions(std::string_view(reinterpret_cast<const char*>(data), size), stage);
      for (const std::string& word : options.compilerArguments) {
        scoria::fuzz::expect(
            std::ranges::any_of(harmless, [&](std::string_view start) { return word.starts_with(start); }),
            "none of clang's own options gets through");
        scoria::fuzz::expect(word.size() > 2 || word == "-w", "no option takes the next word as its value");
      }
    } catch (const OptionError& error) {
      scoria::fuzz::expect(*error.what() != '\0', "a refusal has a reason");
    }
  }
  return 0;
}
