#include "cli/input.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <spirv-tools/libspirv.hpp>

#include "translator/frontend/compiler.hpp"

namespace scoria::cli {
namespace {

constexpr size_t maxInputMiB = 256;

std::string readAll(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
                                                   std::fclose);
  if (!file) throw std::runtime_error(std::strerror(errno));
  std::string bytes;
  char chunk[65536];
  while (const size_t count = std::fread(chunk, 1, sizeof chunk, file.get())) {
    bytes.append(chunk, count);
    if (bytes.size() > maxInputMiB << 20)
      throw std::runtime_error(fmt::format("larger than {} MiB", maxInputMiB));
  }
  if (std::ferror(file.get())) throw std::runtime_error(std::strerror(errno));
  return bytes;
}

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

std::vector<uint32_t> wordsOf(std::string_view bytes) {
  if (bytes.size() % 4 != 0) throw std::runtime_error("the SPIR-V is cut short in the middle of a word");
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::vector<uint32_t> assemble(std::string_view text) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_4);
  std::string problem;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t& at, const char* message) {
        problem = fmt::format("line {}: {}", at.line + 1, message);
      });
  std::vector<uint32_t> words;
  if (!tools.Assemble(text.data(), text.size(), &words)) throw std::runtime_error(problem);
  return words;
}

std::vector<uint32_t> compile(const frontend::Request& request) {
  frontend::Result result = frontend::compile(request);
  std::fputs(result.log.c_str(), stderr);
  if (!result.ok) throw std::runtime_error("it does not compile as OpenCL C");
  return std::move(result.spirv);
}

}  // namespace

std::string inputName(const std::string& path) { return path == "-" ? "<stdin>" : path; }

std::vector<uint32_t> loadModule(const std::string& path, const frontend::BuildOptions& options,
                                 const translator::Target& target) {
  std::string bytes = readAll(path);
  if (bytes.empty()) throw std::runtime_error("it is empty");
  if (isBinary(bytes)) return wordsOf(bytes);
  if (path.ends_with(".spv")) throw std::runtime_error("it does not start with SPIR-V's magic number");
  if (bytes.find('\0') != bytes.npos) throw std::runtime_error("it is neither SPIR-V nor UTF-8 text");

  constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
  if (bytes.starts_with(byteOrderMark)) bytes.erase(0, byteOrderMark.size());
  if (path.ends_with(".spvasm") || isAssembly(bytes)) return assemble(bytes);
  return compile({.source = std::move(bytes),
                  .path = inputName(path),
                  .arguments = options.compilerArguments,
                  .target = target});
}

}  // namespace scoria::cli
