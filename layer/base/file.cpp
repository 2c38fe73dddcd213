#include "layer/base/file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace scoria {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

File adopt(int descriptor, const char* mode) {
  FILE* stream = descriptor < 0 ? nullptr : fdopen(descriptor, mode);
  if (descriptor >= 0 && !stream) close(descriptor);
  return {stream, std::fclose};
}

/// Writing past the process's limit on file size would end it with a signal.
bool withinSizeLimit(std::initializer_list<std::span<const std::byte>> parts) {
  uint64_t size = 0;
  for (const auto part : parts) size += part.size();
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

}  // namespace

std::optional<std::vector<uint8_t>> readOwnFile(const std::string& path, uint64_t limit) {
  const File file = adopt(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), "r");
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const auto size = static_cast<uint64_t>(status.st_size);
  if (size > limit || status.st_uid != geteuid()) return std::nullopt;
  std::vector<uint8_t> content(size);
  if (size != 0 && std::fread(content.data(), size, 1, file.get()) != 1) return std::nullopt;
  return content;
}

bool replaceFile(const std::string& path, std::initializer_list<std::span<const std::byte>> parts) {
  if (!withinSizeLimit(parts)) return false;
  std::string temporary = path + ".XXXXXX";
  File file = adopt(mkostemp(temporary.data(), O_CLOEXEC), "w");
  if (!file) return false;
  bool written = true;
  for (const auto part : parts) {
    written = written && (part.empty() || std::fwrite(part.data(), part.size(), 1, file.get()) == 1);
  }
  written = std::fclose(file.release()) == 0 && written && std::rename(temporary.c_str(), path.c_str()) == 0;
  if (!written) unlink(temporary.c_str());
  return written;
}

bool createPrivateFolder(const std::string& path) {
  const auto create = [&] { return mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST; };
  if (create()) return true;
  const size_t slash = path.rfind('/');
  return errno == ENOENT && slash != std::string::npos && createPrivateFolder(path.substr(0, slash)) &&
         create();
}

}  // namespace scoria
