#pragma once

#include <string_view>

#include "layer/base/settings.hpp"

namespace scoria {

/// Whether SCORIA_LOG asks for this level; ask before composing a message on a hot path.
inline bool logs(LogLevel level) { return level <= settings().log; }

/// Writes a line to standard error, if SCORIA_LOG asks for its level.
void log(LogLevel level, std::string_view message);

}  // namespace scoria
