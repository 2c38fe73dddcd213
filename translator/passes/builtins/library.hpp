#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "translator/passes/translation.hpp"

namespace scoria::translator::builtins {

/// Links functions of the built-in library (shaders/library) into a kernel's module as they are asked for.
class Library {
 public:
  struct Entry {
    ir::Function* function;
    size_t size;  ///< In instructions, with those of every call.
  };

  /// Library code uses built-ins itself, so `lower` is applied to each function that is linked.
  Library(Translation& translation, std::function<void(ir::Function&)> lower)
      : translation_(translation), lower_(std::move(lower)) {}

  /// Reads the function and what it needs on this device, the first time that it is named.
  Entry link(const std::string& name);

 private:
  void finish(ir::Function& function);

  Translation& translation_;
  std::function<void(ir::Function&)> lower_;
  std::unordered_map<std::string, Entry> linked_;
};

}  // namespace scoria::translator::builtins
