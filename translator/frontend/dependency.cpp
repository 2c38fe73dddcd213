#include "translator/frontend/dependency.hpp"

#include <sys/stat.h>
#include <xxhash.h>

#include <fstream>

namespace scoria::frontend {

ContentHash hashContent(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

bool isCurrent(const Dependency& dependency) {
  struct stat status = {};
  if (stat(dependency.path.c_str(), &status) != 0) return dependency.kind == Dependency::Kind::Missing;
  if (S_ISDIR(status.st_mode)) return dependency.kind == Dependency::Kind::Directory;
  if (dependency.kind != Dependency::Kind::File || !S_ISREG(status.st_mode)) return false;
  std::string bytes(status.st_size, '\0');
  std::ifstream file(dependency.path, std::ios::binary);
  return file.read(bytes.data(), status.st_size) && hashContent(bytes) == dependency.hash;
}

}  // namespace scoria::frontend
