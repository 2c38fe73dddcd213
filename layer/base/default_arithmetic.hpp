#pragma once

#include <cfenv>

namespace scoria {

/// While it lives, this thread and those that it starts have IEEE's default arithmetic. The application may
/// have changed the rounding, or asked to flush denormals or to trap.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace scoria
