#include "translator/library/module_forms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <spirv-tools/libspirv.hpp>

namespace scoria::library {
namespace {

bool isBinary(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

/// Every module begins with OpCapability, after any comments.
bool isAssembly(std::string_view text) {
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != text.npos; at = text.find('\n', at)) {
    if (text[at] != ';') return text.substr(at).starts_with("OpCapability");
  }
  return false;
}

/// A kernel's qualifier is in the text, in a macro that is named for it, or in a header.
bool mayHoldKernel(std::string_view text) {
  return std::ranges::any_of(std::array{"kernel", "KERNEL", "include"},
                             [&](const char* word) { return text.find(word) != text.npos; });
}

std::vector<uint32_t> wordsOf(std::string_view bytes) {
  if (bytes.size() % 4 != 0) throw std::runtime_error("the SPIR-V is cut short in the middle of a word");
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::vector<uint32_t> assemble(std::string_view text) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string problem;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t& at, const char* message) {
        problem = fmt::format("line {}: {}", at.line + 1, message);
      });
  std::vector<uint32_t> words;
  if (!tools.Assemble(text.data(), text.size(), &words)) throw std::runtime_error(problem);
  return words;
}

}  // namespace

frontend::Result loadModule(std::string_view bytes, const std::string& path,
                            const frontend::BuildOptions& options, const translator::Target& target) {
  if (bytes.empty()) throw std::runtime_error("it is empty");
  if (isBinary(bytes)) return {.ok = true, .spirv = wordsOf(bytes)};
  if (path.ends_with(".spv")) throw std::runtime_error("it does not start with SPIR-V's magic number");
  if (bytes.find('\0') != bytes.npos) throw std::runtime_error("it is neither SPIR-V nor UTF-8 text");

  constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
  if (bytes.starts_with(byteOrderMark)) bytes.remove_prefix(byteOrderMark.size());
  if (path.ends_with(".spvasm") || isAssembly(bytes)) return {.ok = true, .spirv = assemble(bytes)};
  frontend::Result result = frontend::compile(
      {.source = std::string(bytes), .path = path, .arguments = options.compilerArguments, .target = target});
  if (!result.ok && !mayHoldKernel(bytes) && std::ranges::none_of(options.compilerArguments, mayHoldKernel))
    throw std::runtime_error("it is not an OpenCL C program: it has no kernel, and does not compile");
  return result;
}

}  // namespace scoria::library
