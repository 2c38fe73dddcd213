#pragma once

namespace scoria::clc {

/// LLVM's numbers for them on the spir64 target.
enum AddressSpace : unsigned { privateSpace, globalSpace, constantSpace, localSpace, genericSpace };

}  // namespace scoria::clc
