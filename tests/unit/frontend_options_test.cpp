#include <gmock/gmock.h>

#include "translator/frontend/language.hpp"
#include "translator/frontend/options.hpp"

namespace scoria::frontend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string refusal(std::string_view options, Stage stage = Stage::Build) {
  try {
    parseOptions(options, stage);
  } catch (const OptionError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Options, SplitAtWhiteSpaceOutsideQuotes) {
  EXPECT_THAT(splitOptions(" \t-w\r\n-g "), ElementsAre("-w", "-g"));
  EXPECT_THAT(splitOptions(R"(-I"/a b" -I "c d" -I'e f' -Ig\ h)"),
              ElementsAre("-I/a b", "-I", "c d", "-Ie f", "-Ig h"));
  EXPECT_THAT(splitOptions(R"(-DA="1 + 2" -DB='3 + 4' -DS=\"x\")"),
              ElementsAre("-DA=1 + 2", "-DB=3 + 4", "-DS=\"x\""));
  EXPECT_THAT(splitOptions(R"(-DC='x' -DN='\n' -I/it's)"), ElementsAre("-DC='x'", "-DN='\\n'", "-I/it's"));
}

TEST(Options, ValuesAreJoinedSoThatNoneBecomesAnOption) {
  EXPECT_THAT(parseOptions("-D X=1 -DY -I -load -Werror", Stage::Build).compilerArguments,
              ElementsAre("-DX=1", "-DY", "-I-load", "-Werror"));
}

TEST(Options, ReachTheTranslator) {
  const translator::Options plain = parseOptions("", Stage::Build).translator;
  EXPECT_TRUE(plain.optimize && !plain.relaxedMath && !plain.denormalsAreZero);
  const translator::Options fast =
      parseOptions("-cl-fast-relaxed-math -cl-denorms-are-zero", Stage::Link).translator;
  EXPECT_TRUE(fast.relaxedMath && fast.denormalsAreZero);
  EXPECT_FALSE(parseOptions("-cl-finite-math-only", Stage::Build).translator.relaxedMath);
  EXPECT_FALSE(parseOptions("-cl-opt-disable", Stage::Compile).translator.optimize);
  EXPECT_TRUE(parseOptions("-create-library -enable-link-options", Stage::Link).createLibrary);
}

TEST(Options, LanguageVersionDecidesUniformGroups) {
  EXPECT_TRUE(parseOptions("", Stage::Build).uniformGroups);
  EXPECT_TRUE(parseOptions("-cl-std=CL1.2", Stage::Build).uniformGroups);
  EXPECT_FALSE(parseOptions("-cl-std=CL2.0", Stage::Build).uniformGroups);
  EXPECT_TRUE(parseOptions("-cl-uniform-work-group-size -cl-std=CL3.0", Stage::Build).uniformGroups);
  EXPECT_FALSE(parseOptions("-cl-std=CL3.1", Stage::Build).uniformGroups);
}

TEST(Options, RefusalsNameTheOption) {
  EXPECT_EQ(refusal("-w -bogus"), "unknown option '-bogus'");
  EXPECT_EQ(refusal("-D"), "the option '-D' needs a value");
  EXPECT_THAT(refusal("-cl-std=CL9.9"), HasSubstr("CL9.9"));
  EXPECT_THAT(refusal("-I\"/a b"), HasSubstr("quote is not closed"));
  EXPECT_THAT(refusal("-create-library"), HasSubstr("of the linker"));
  EXPECT_THAT(refusal("-DX", Stage::Link), HasSubstr("of the compiler"));
  EXPECT_THAT(refusal("-enable-link-options", Stage::Link), HasSubstr("needs '-create-library'"));
}

bool languageHas(const translator::Target& target, std::string_view name) {
  const auto isNamed = testing::Field(&LanguageItem::name, name);
  return testing::Value(name.starts_with("__") ? languageFeatures(target) : languageExtensions(target),
                        testing::Contains(isNamed));
}

TEST(Language, FollowsTheTarget) {
  for (const char* name : {"cl_khr_fp64", "__opencl_c_fp64", "cl_khr_fp16", "cl_khr_int64_base_atomics"}) {
    EXPECT_TRUE(languageHas(translator::Target::desktop(), name)) << name;
    EXPECT_FALSE(languageHas({}, name)) << name;
  }
  EXPECT_TRUE(languageHas({}, "cl_khr_byte_addressable_store"));
}

}  // namespace
}  // namespace scoria::frontend
