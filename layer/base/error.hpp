#pragma once

#include <stdexcept>
#include <string>

#include "layer/base/opencl.hpp"

namespace scoria {

/// A failed call: the OpenCL code to return, and a sentence that tells the user why.
class Error : public std::runtime_error {
 public:
  Error(cl_int code, const std::string& sentence) : std::runtime_error(sentence), code_(code) {}

  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

[[noreturn]] void fail(cl_int code, const char* sentence);
[[noreturn]] void fail(cl_int code, const std::string& sentence);

/// Takes only a literal, so that a check that holds builds no string. For a composed sentence, use `fail`.
inline void require(bool condition, cl_int code, const char* sentence) {
  if (!condition) [[unlikely]]
    fail(code, sentence);
}

}  // namespace scoria
