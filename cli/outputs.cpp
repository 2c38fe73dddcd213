#include "cli/outputs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>

namespace scoria::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannotWrite(const Output& output, std::string_view reason) {
  throw std::runtime_error(
      fmt::format("cannot write {}: {}", output.path == "-" ? "to standard output" : output.path, reason));
}

void writeAndClose(FILE* file, const Output& output) {
  if (!file) cannotWrite(output, std::strerror(errno));
  const bool written = std::fwrite(output.bytes.data(), 1, output.bytes.size(), file) == output.bytes.size();
  if (std::fclose(file) != 0 || !written) cannotWrite(output, std::strerror(errno));
}

/// Temporary files by the paths that they will take. Those not yet renamed are removed.
struct Staging {
  ~Staging() {
    for (const auto& [destination, temporary] : files) unlink(temporary.c_str());
  }
  std::map<fs::path, fs::path> files;
};

}  // namespace

void checkWritable(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (path == "-" || is_other(status)) return;
  if (path.empty()) cannotWrite({"''"}, "it is not a name");
  if (is_directory(status)) cannotWrite({path}, "it is a folder");
  const fs::path folder = fs::weakly_canonical(fs::absolute(path), error).parent_path();
  if (access(folder.c_str(), W_OK) != 0) cannotWrite({path}, std::strerror(errno));
}

void writeOutputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs) {
  Staging staging;
  std::map<std::string, const Output*> streams;  // Devices and pipes, which cannot be replaced.
  for (const Output& output : outputs) {
    std::error_code error;
    const fs::file_status status = fs::status(output.path, error);
    if (output.path == "-" || is_other(status)) {
      if (!streams.emplace(output.path, &output).second) cannotWrite(output, "two outputs would go there");
      continue;
    }
    checkWritable(output.path);
    for (const std::string& input : inputs) {
      if (fs::equivalent(input, output.path, error)) cannotWrite(output, "it is the input");
    }
    const fs::path destination = fs::weakly_canonical(fs::absolute(output.path), error);
    if (error) cannotWrite(output, error.message());
    if (staging.files.contains(destination)) cannotWrite(output, "two outputs would go there");

    const fs::path temporary =
        destination.parent_path() / fmt::format(".scoria-{}-{}", getpid(), staging.files.size());
    FILE* file = std::fopen(temporary.c_str(), "wbx");
    if (file) staging.files[destination] = temporary;
    writeAndClose(file, output);
    if (exists(status)) fs::permissions(temporary, status.permissions());
  }
  for (const auto& [path, output] : streams) {
    writeAndClose(path == "-" ? stdout : std::fopen(path.c_str(), "wb"), *output);
  }
  for (const auto& [destination, temporary] : staging.files) fs::rename(temporary, destination);
}

}  // namespace scoria::cli
