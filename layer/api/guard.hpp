#pragma once

// The boundary between C and the driver: handles are checked on the way in, and failures become codes.

#include <string_view>
#include <type_traits>

#include "layer/base/fork.hpp"
#include "layer/core/object.hpp"

namespace scoria::api {

/// The entry point that this thread is in.
class Call {
 public:
  Call() : outer_(std::exchange(current_, this)) {}
  ~Call() { current_ = outer_; }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// The first object that a call names decides which context hears of its failure.
  static void concerns(core::Object& object) {
    if (!current_->subject_) current_->subject_ = &object;
  }

  /// Reports the exception being handled to the log and the context's callback, and gives its code.
  cl_int reportFailure(const char* entryPoint) const noexcept;

 private:
  static inline thread_local Call* current_ = nullptr;
  Call* outer_;
  core::Object* subject_ = nullptr;
};

/// In a process with an inherited device: true for a query of the platform or a device, false for a call that
/// only counts references and so may be skipped. Throws for any other.
bool runsAfterFork(std::string_view entryPoint);

[[noreturn]] void failOnHandle(cl_int kind, cl_int code);

/// The object behind a handle; only inside `guarded`.
template <class T>
T& checked(typename T::Handle handle, cl_int code = T::invalidHandle) {
  if (!T::isValid(handle)) [[unlikely]]
    failOnHandle(T::invalidHandle, code);
  T* object = static_cast<T*>(handle);
  Call::concerns(*object);
  return *object;
}

/// Runs the body of an entry point that returns a code. The body returns nothing, or a code of its own.
template <class Body>
cl_int guarded(Body&& body, const char* entryPoint = __builtin_FUNCTION()) noexcept {
  const Call call;
  try {
    if (inheritedDevice && !runsAfterFork(entryPoint)) [[unlikely]]
      return CL_SUCCESS;
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return CL_SUCCESS;
    } else {
      return body();
    }
  } catch (...) {
    return call.reportFailure(entryPoint);
  }
}

/// Runs the body of an entry point that has `errcode_ret`. The body returns a pointer, or a Ref to share.
template <class Body>
auto guarded(cl_int* codeOut, Body&& body, const char* entryPoint = __builtin_FUNCTION()) noexcept {
  const auto produce = [&] {
    if constexpr (std::is_pointer_v<decltype(body())>) {
      return body();
    } else {
      return body().share();
    }
  };
  decltype(produce()) result = nullptr;
  const cl_int code = guarded([&] { result = produce(); }, entryPoint);
  if (codeOut) *codeOut = code;
  return result;
}

}  // namespace scoria::api
