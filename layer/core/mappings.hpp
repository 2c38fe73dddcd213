#pragma once

#include <algorithm>
#include <mutex>
#include <vector>

#include "layer/base/error.hpp"

namespace scoria::core {

/// What the application has mapped of a memory object. A Mapping has a `pointer`.
template <class Mapping>
class Mappings {
 public:
  void add(const Mapping& mapping) {
    const std::lock_guard lock(mutex_);
    mappings_.push_back(mapping);
  }

  /// Takes out the latest mapping at `pointer`, and fails if there is none.
  Mapping remove(const void* pointer) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(mappings_.rbegin(), mappings_.rend(),
                                    [&](const Mapping& mapping) { return mapping.pointer == pointer; });
    require(found != mappings_.rend(), CL_INVALID_VALUE, "mapped_ptr is not a mapping of this memory object");
    Mapping mapping = std::move(*found);
    mappings_.erase(std::next(found).base());
    return mapping;
  }

  /// Takes a mapping out and gives it to `enqueue`. If that fails, what the application wrote stays mapped.
  void unmap(const void* pointer, const auto& enqueue) {
    const Mapping mapping = remove(pointer);
    try {
      enqueue(mapping);
    } catch (...) {
      add(mapping);
      throw;
    }
  }

  cl_uint count() const {
    const std::lock_guard lock(mutex_);
    return mappings_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::vector<Mapping> mappings_;
};

}  // namespace scoria::core
