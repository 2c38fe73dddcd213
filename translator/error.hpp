#pragma once

#include <stdexcept>

namespace scoria::translator {

/// A program that cannot be translated. The message names the cause and goes to the build log as it is.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace scoria::translator
