#include "cli/input.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace scoria::cli {

std::string readInput(const std::string& path) {
  constexpr size_t maxMiB = 256;
  const std::unique_ptr<FILE, int (*)(FILE*)> file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
                                                   std::fclose);
  if (!file) throw std::runtime_error(std::strerror(errno));
  std::string bytes;
  char chunk[65536];
  while (const size_t count = std::fread(chunk, 1, sizeof chunk, file.get())) {
    bytes.append(chunk, count);
    if (bytes.size() > maxMiB << 20)
      throw std::runtime_error("larger than " + std::to_string(maxMiB) + " MiB");
  }
  if (std::ferror(file.get())) throw std::runtime_error(std::strerror(errno));
  return bytes;
}

std::string inputName(const std::string& path) { return path == "-" ? "<stdin>" : path; }

}  // namespace scoria::cli
