#pragma once

#include <dlfcn.h>

#include <string>

#include "layer/base/error.hpp"

namespace scoria::gl {

/// A function of a shared library, which stays loaded. Throws CL_INVALID_OPERATION if either is missing.
template <class Function>
Function* libraryFunction(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_LAZY);
  void* function = handle ? dlsym(handle, name) : nullptr;
  if (!function) fail(CL_INVALID_OPERATION, std::string(library) + " is not installed, or lacks " + name);
  return reinterpret_cast<Function*>(function);
}

}  // namespace scoria::gl

/// Declares a member that stands in for a function of the library.
#define SCORIA_IMPORT(library, name) \
  decltype(&::name) name = scoria::gl::libraryFunction<decltype(::name)>(library, #name)
