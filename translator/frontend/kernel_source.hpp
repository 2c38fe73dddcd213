#pragma once

// How scoria-clc records in a module what SPIR-V cannot say of a kernel's source.
//
// Each kernel has one OpString of fields, each field ended by `kernelSourceSeparator`: `kernelSourceTag`, the
// kernel's name, its attributes as CL_KERNEL_ATTRIBUTES reports them, and then for each argument the four
// members of ArgumentSource in their order.
//
// The rest is standard. A struct or union that is passed by value is a Function pointer to an array of as
// many bytes as it has, decorated with FuncParamAttr ByVal and Alignment.

#include <string_view>

namespace scoria::frontend {

inline constexpr std::string_view kernelSourceTag = "scoria.kernel";
inline constexpr char kernelSourceSeparator = '\n';

}  // namespace scoria::frontend
