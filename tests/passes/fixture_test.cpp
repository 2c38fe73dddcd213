// Runs the *.ir files of this folder. Each holds cases of this form:
//
//   === what the case shows
//   run: pass names, in order
//   without: features that Target::desktop() is to lack (optional)
//   with: features that it is to have, general-range, overlapping-buffers, two-rows, relaxed-math (optional)
//   the IR before
//   ---
//   the IR after, or `error: ` and a part of the message

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/passes/ir_parser.hpp"
#include "translator/ir/text.hpp"
#include "translator/ir/verifier.hpp"
#include "translator/pipeline.hpp"

namespace scoria::test {
namespace {

using namespace translator;

struct Case {
  std::string name;
  std::vector<std::string> run, with, without;
  std::string before, after;
};

std::vector<std::string> wordsAfterColon(const std::string& line) {
  std::istringstream stream(line.substr(line.find(':') + 1));
  return {std::istream_iterator<std::string>(stream), {}};
}

std::vector<Case> readCases(const std::filesystem::path& path) {
  std::vector<Case> cases;
  std::ifstream file(path);
  bool isAfter = false;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("=== ")) {
      cases.push_back({line.substr(4)});
      isAfter = false;
    } else if (cases.empty()) {
      continue;
    } else if (line.starts_with("run:")) {
      cases.back().run = wordsAfterColon(line);
    } else if (line.starts_with("with:")) {
      cases.back().with = wordsAfterColon(line);
    } else if (line.starts_with("without:")) {
      cases.back().without = wordsAfterColon(line);
    } else if (line == "---") {
      isAfter = true;
    } else {
      (isAfter ? cases.back().after : cases.back().before) += line + "\n";
    }
  }
  return cases;
}

void setSwitch(Translation& translation, const std::string& name, bool on) {
  if (name == "general-range") {
    translation.key.generalRange = on;
  } else if (name == "overlapping-buffers") {
    translation.key.overlappingBuffers = on;
  } else if (name == "unaligned-buffers") {
    translation.key.unalignedBuffers = on;
  } else if (name == "two-rows") {
    translation.key.mergedRows = on ? 2 : 1;
  } else if (name == "relaxed-math") {
    translation.options.relaxedMath = on;
  } else {
    const auto* entry = std::ranges::find(featureNames, name, &FeatureName::name);
    ASSERT_NE(entry, std::end(featureNames)) << name;
    translation.target.set(entry->feature, on);
  }
}

translator::Argument argumentOfType(ir::Type type) {
  if (!type.isPointer())
    return {ArgumentKind::Value, type.withLanes(type.lanes == 3 ? 4 : type.lanes).bytes()};
  if (type.space == ir::Space::Private) return {ArgumentKind::Value, 16};
  if (type.space == ir::Space::Local) return {ArgumentKind::LocalBuffer};
  return {type.space == ir::Space::Global ? ArgumentKind::GlobalBuffer : ArgumentKind::ConstantBuffer};
}

std::string outcomeOf(const Case& test) {
  Translation translation;
  translation.target = Target::desktop();
  for (const std::string& name : test.with) setSwitch(translation, name, true);
  for (const std::string& name : test.without) setSwitch(translation, name, false);
  parseIr(test.before, translation.module);
  VariableOffsets offsets;
  for (const ir::Variable* variable : translation.module.variables())
    offsets.emplace(variable->name, 128 * offsets.size());
  translation.variableOffsets = &offsets;
  if (const ir::Function* kernel = translation.module.kernel()) {
    for (const ir::Argument* argument : kernel->arguments()) {
      translation.kernel.arguments.push_back(argumentOfType(argument->type()));
    }
  }
  try {
    ir::verify(translation.module);
    for (const std::string& name : test.run) {
      const auto pass = std::ranges::find(passes(), name, &Pass::name);
      if (pass == passes().end()) return "no pass is named " + name;
      pass->run(translation);
      ir::verify(translation.module);
    }
  } catch (const Error& error) {
    return std::string("error: ") + error.what();
  }
  return ir::toText(translation.module);
}

class Fixtures : public testing::TestWithParam<std::string> {};

TEST_P(Fixtures, GiveTheExpectedIr) {
  const std::vector<Case> cases = readCases(SCORIA_SOURCE_DIR "/tests/passes/" + GetParam() + ".ir");
  ASSERT_FALSE(cases.empty());
  for (const Case& test : cases) {
    const std::string outcome = outcomeOf(test);
    if (test.after.starts_with("error: ")) {
      const std::string part = test.after.substr(7, test.after.find('\n') - 7);
      EXPECT_TRUE(outcome.starts_with("error: ") && outcome.find(part) != std::string::npos)
          << test.name << "\n"
          << outcome;
      continue;
    }
    ir::Module expected;
    parseIr(test.after, expected);
    EXPECT_TRUE(outcome == ir::toText(expected)) << test.name << "\nexpected:\n"
                                                 << ir::toText(expected) << "got:\n"
                                                 << outcome;
  }
}

std::vector<std::string> fixtureNames() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(SCORIA_SOURCE_DIR "/tests/passes")) {
    if (entry.path().extension() == ".ir") names.push_back(entry.path().stem());
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Passes, Fixtures, testing::ValuesIn(fixtureNames()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace scoria::test
