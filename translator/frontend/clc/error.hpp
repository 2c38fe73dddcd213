#pragma once

#include <stdexcept>

namespace scoria::clc {

/// Source that clang accepts but SPIR-V cannot express. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace scoria::clc
