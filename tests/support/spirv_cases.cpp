#include "tests/support/spirv_cases.hpp"

#include <map>
#include <spirv-tools/libspirv.hpp>
#include <sstream>
#include <stdexcept>

#include "tests/support/process.hpp"

namespace scoria::test {
namespace {

std::string readData(const std::string& file) {
  return readFile(SCORIA_SOURCE_DIR "/tests/data/spirv/" + file);
}

std::string sectionOf(const std::string& line) {
  const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
  if (has("OpCapability") || has("OpExtension") || has("OpExtInstImport")) return "; capabilities";
  if (has("OpEntryPoint") || has("OpExecutionMode") || has("OpString") || has("OpName") || has("Decorat")) {
    return "; annotations";
  }
  if (has("OpVariable")) return has(" Function") ? "; variables" : "; globals";
  return has("OpType") || has("OpConstant") || has("OpSpecConstant") ? "; globals" : "; code";
}

}  // namespace

std::vector<uint32_t> assembleSpirv(const std::string& text) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_4);
  std::string fault;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { fault = message; });
  std::vector<uint32_t> words;
  if (!tools.Assemble(text, &words)) throw std::runtime_error("the assembly is wrong: " + fault);
  return words;
}

std::vector<uint32_t> spirvWith(const std::string& fragment, bool hasKernel) {
  std::map<std::string, std::string> sections;
  std::istringstream lines(fragment);
  bool isInFunction = false;
  for (std::string line; std::getline(lines, line);) {
    isInFunction |= line.find("OpFunction ") != std::string::npos;
    sections[isInFunction ? "; functions" : sectionOf(line)] += line + "\n";
    isInFunction &= line.find("OpFunctionEnd") == std::string::npos;
  }
  std::string text;
  std::istringstream frame(readData("frame.spvasm"));
  for (std::string line; std::getline(frame, line);) {
    if (hasKernel || !line.starts_with("OpEntryPoint")) text += line + "\n" + sections[line];
  }
  return assembleSpirv(text);
}

std::vector<SpirvCase> spirvCases(const std::string& file) {
  std::vector<SpirvCase> cases;
  std::istringstream lines(readData(file));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(";; ")) {
      const size_t colon = line.find(": ");
      cases.push_back({line.substr(3, colon - 3), line.substr(colon + 2)});
    } else if (!cases.empty()) {
      cases.back().fragment += line + "\n";
    }
  }
  if (cases.empty()) throw std::runtime_error(file + " has no cases");
  return cases;
}

}  // namespace scoria::test
