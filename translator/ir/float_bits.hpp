#pragma once

#include <cstdint>

namespace scoria::ir {

/// The value of a half, float or double with these bits.
double floatFromBits(uint64_t bits, unsigned width);

/// The bits of `value` rounded once, to nearest even, to a half, float or double.
uint64_t floatToBits(double value, unsigned width);

}  // namespace scoria::ir
