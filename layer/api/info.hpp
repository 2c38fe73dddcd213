#pragma once

#include <cstring>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>

#include "layer/base/error.hpp"

namespace scoria::api {

/// The last three arguments of a clGet*Info call. A query reads as a table:
/// `case CL_MEM_SIZE: return reply.value<size_t>(memory.size());`
class InfoReply {
 public:
  InfoReply(size_t capacity, void* destination, size_t* sizeOut)
      : capacity_(capacity), destination_(destination), sizeOut_(sizeOut) {}

  /// The type is always named, as it is in the specification's table.
  template <class T>
  void value(std::type_identity_t<T> answer) const {
    bytes(&answer, sizeof answer);
  }

  template <std::ranges::contiguous_range Range>
  void array(const Range& answer) const {
    bytes(std::data(answer), std::span(answer).size_bytes());
  }

  void text(std::string_view answer) const {
    if (char* destination = static_cast<char*>(reserve(answer.size() + 1))) {
      destination[answer.copy(destination, answer.size())] = '\0';
    }
  }

  void bytes(const void* answer, size_t size) const {
    if (void* destination = reserve(size); destination && size != 0) std::memcpy(destination, answer, size);
  }

  /// Reports the answer's size, and gives where it goes: null when only the size was asked for.
  void* reserve(size_t size) const {
    require(!destination_ || size <= capacity_, CL_INVALID_VALUE, "param_value_size is too small");
    if (sizeOut_) *sizeOut_ = size;
    return destination_;
  }

  [[noreturn]] static void unknown() { fail(CL_INVALID_VALUE, "param_name is not a query of this function"); }

 private:
  size_t capacity_;
  void* destination_;
  size_t* sizeOut_;
};

}  // namespace scoria::api
