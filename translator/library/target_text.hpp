#pragma once

// A target as users write it: a base, then changes, separated by commas.

#include <string>
#include <string_view>
#include <vector>

#include "translator/target.hpp"

namespace scoria::library {

/// Throws std::runtime_error, naming the word that is wrong.
translator::Target parseTarget(std::string_view text);

/// The text that `parseTarget` turns back into this target, from the nearest base.
std::string targetText(const translator::Target& target);

std::vector<std::string> targetBases();

}  // namespace scoria::library
