#pragma once

// The image and sampler arguments of a case file. These throw on what they do not know.

#include "tests/kernels/runner/case_file.hpp"

namespace scoria::test {

CaseArgument parseSampler(const std::vector<std::string>& words);

/// Moves each `image_... VALUE` pair from `words` into `image`, and gives the number of its texels.
size_t takeImageProperties(std::vector<std::string>& words, CaseArgument& image);

}  // namespace scoria::test
