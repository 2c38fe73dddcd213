#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "translator/reflection.hpp"

namespace scoria::core {

/// What a kernel's printf records refer to.
struct PrintfSource {
  std::span<const translator::PrintfCall> calls;
  const translator::ProgramData& data;  ///< Holds the formats and the strings.
  uint64_t dataAddress;
};

/// The text of the records, by the rules of OpenCL C. A kernel can have written anything there: a conversion
/// that is malformed or has no argument is copied as it is, and a record that names no call ends the output.
std::string formatPrintfRecords(std::span<const uint8_t> records, const PrintfSource& source);

}  // namespace scoria::core
