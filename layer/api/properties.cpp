#include "layer/api/properties.hpp"

#include <algorithm>
#include <string>

#include "layer/base/error.hpp"

namespace scoria::api {

PropertyList::PropertyList(const cl_properties* list, cl_int code, Names single, Names listed) {
  if (!list) return;
  const cl_properties* next = list;
  while (const cl_properties name = *next++) {
    const bool hasList = std::ranges::count(listed, name) != 0;
    if (!hasList && std::ranges::count(single, name) == 0)
      fail(code, "the property " + std::to_string(name) + " is not one that this call supports");
    require(!values(name), code, "a property is given twice");
    size_t count = hasList ? 0 : 1;
    while (hasList && next[count] != 0) ++count;
    entries_.emplace_back(name, std::span(next, count));
    next += hasList ? count + 1 : count;
  }
  whole_ = {list, next};
}

std::optional<cl_properties> PropertyList::value(cl_properties name) const {
  const auto found = values(name);
  return found ? std::optional(found->front()) : std::nullopt;
}

std::optional<std::span<const cl_properties>> PropertyList::values(cl_properties name) const {
  for (const auto& [known, found] : entries_) {
    if (known == name) return found;
  }
  return std::nullopt;
}

}  // namespace scoria::api
