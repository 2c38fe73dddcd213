#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace scoria::fuzz {

/// The output of a generated kernel that clang compiles for the host, without optimisation and with a thread
/// for each work-item of a group. Nothing if it does not compile.
std::optional<std::vector<uint32_t>> runOnHost(const std::string& source, const std::vector<uint32_t>& input,
                                               uint32_t seed);

}  // namespace scoria::fuzz
