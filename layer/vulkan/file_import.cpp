#include "layer/vulkan/file_import.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "layer/base/error.hpp"

namespace scoria::vulkan {

bool importCopyOf(int file, const std::function<VkResult(int)>& import) {
  struct stat original{};
  require(fstat(file, &original) == 0, CL_INVALID_VALUE, "the handle is not an open file descriptor");
  const int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
  require(copy >= 0, CL_OUT_OF_RESOURCES, "the process has too many open files");
  if (import(copy) == VK_SUCCESS) return true;
  // Some drivers close the file even when they fail, and its number may be another thread's by now.
  struct stat left{};
  if (fstat(copy, &left) == 0 && left.st_dev == original.st_dev && left.st_ino == original.st_ino)
    close(copy);
  return false;
}

}  // namespace scoria::vulkan
