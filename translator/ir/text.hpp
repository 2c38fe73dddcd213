#pragma once

// The IR's text form. Values and blocks are numbered in the order of printing, blocks in reverse post-order.
//
//   variable @table: ptr.constant size 8 align 4 bytes 0100000002
//   kernel @add(%0: ptr.global, %1: i32x2) {
//   ^0:
//     %2: i32x2 = Load %0 [8] volatile
//     %3: i32x2 = IAdd %2, i32x2 <1, -2>
//     Store %0, %3 [8]
//     Return
//   }
//   function @half(%0: f32): f32 {
//   ^0:
//     %1: f32 = FMul %0, f32 0.5 contract
//     Return %1
//   }

#include <span>
#include <string>
#include <string_view>

#include "translator/ir/module.hpp"

namespace scoria::ir {

std::string toText(Type type);
std::string toText(const Function& function);
std::string toText(const Module& module);

struct FlagName {
  Flag flag;
  std::string_view name;
};
std::span<const FlagName> flagNames();

}  // namespace scoria::ir
