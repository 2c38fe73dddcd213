// The built-in library. It is compiled twice, with BITS as 32 and as 64; every function is scalar, and the
// translator calls it for each lane. What is not here comes from libclc (packer/libclc.cpp).
//
// Built-ins that this code calls are lowered like a program's, but never relaxed. `mad` may or may not be
// fused. `fma` has an exact product and an almost correctly rounded sum, and is slow on a device that does
// not fuse. Denormals count as zero only in float, and only without has_Denormals32().

#include "real.h"

#include "divide.cl"
#include "exp.cl"
#include "exponent.cl"
#include "fma.cl"
#include "gamma.cl"
#include "log.cl"
#include "mended.cl"
#include "pow.cl"
#include "remainder.cl"
#include "root.cl"
#include "sincos.cl"
#if BITS == 32
#include "atan.cl"
#include "erf.cl"
#include "tanh.cl"
#endif
