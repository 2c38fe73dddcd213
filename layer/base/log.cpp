#include "layer/base/log.hpp"

#include <cstdio>

namespace scoria {

void log(LogLevel level, std::string_view message) {
  if (!logs(level)) return;
  constexpr const char* prefixes[] = {"", "error: ", "warning: ", "", ""};
  std::fprintf(stderr, "scoria: %s%.*s\n", prefixes[static_cast<size_t>(level)],
               static_cast<int>(message.size()), message.data());
}

}  // namespace scoria
