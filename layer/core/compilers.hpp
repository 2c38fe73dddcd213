#pragma once

// The front end's helper processes, as a library in someone else's process must use them. Each is ended once
// it has been idle for a few seconds, since the application may be waiting for all of its children.

#include "translator/frontend/compiler.hpp"

namespace scoria::core {

/// As frontend::warmUp.
void warmUpCompiler();

/// As frontend::compile, or from the disk cache.
frontend::Result compileSource(const frontend::Request& request);

}  // namespace scoria::core
