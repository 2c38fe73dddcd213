#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "layer/base/opencl.hpp"

namespace scoria::api {

/// The application's list of names and values, which may be null.
class PropertyList {
 public:
  using Names = std::initializer_list<cl_properties>;

  /// Each of `single` has one value, and each of `listed` a list of them that ends with 0. Any other name,
  /// and one that is repeated, fails with `code`.
  PropertyList(const cl_properties* list, cl_int code, Names single, Names listed = {});

  std::optional<cl_properties> value(cl_properties name) const;
  std::optional<std::span<const cl_properties>> values(cl_properties name) const;
  /// As given, with the terminator; empty if the list is null.
  std::vector<cl_properties> copy() const { return {whole_.begin(), whole_.end()}; }

 private:
  std::span<const cl_properties> whole_;
  std::vector<std::pair<cl_properties, std::span<const cl_properties>>> entries_;
};

}  // namespace scoria::api
