#pragma once

#include <string_view>

#include "translator/ir/module.hpp"

namespace scoria::test {

/// Adds to `module` what the text describes (see translator/ir/text.hpp). Values and blocks may have any
/// names, and `;` starts a comment. Throws std::runtime_error on text that it cannot read.
void parseIr(std::string_view text, ir::Module& module);

}  // namespace scoria::test
