#include "layer/base/log.hpp"

#include <cstdio>

namespace scoria {

void log(LogLevel level, std::string_view message) {
  if (!logs(level)) return;
  if (message.ends_with('\n')) message.remove_suffix(1);
  constexpr const char* prefixes[] = {"", "error: ", "warning: ", "", ""};
  std::fprintf(stderr, "scoria: %s%.*s\n", prefixes[static_cast<size_t>(level)],
               static_cast<int>(message.size()), message.data());
}

}  // namespace scoria
