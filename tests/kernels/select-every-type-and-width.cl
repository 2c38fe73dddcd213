// A scalar select tests for non-zero and a vector lane its top bit, whether the mask is signed or not.
/*!
[config]
name: select-every-type-and-width
require_device_extensions: cl_khr_fp16 cl_khr_fp64
[test]
name: char
kernel_name: select_char
global_size: 1 0 0
arg_in: 0 buffer char[16] -128 127 0 -1 1 -2 -128 0 0 -1 -1 127 2 -128 1 -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
[test]
name: uchar
kernel_name: select_uchar
global_size: 1 0 0
arg_in: 0 buffer char[16] -128 127 0 -1 1 -2 -128 0 0 -1 -1 127 2 -128 1 -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
[test]
name: short
kernel_name: select_short
global_size: 1 0 0
arg_in: 0 buffer short[16] -32768 32767 0 -1 1 -2 -32768 0 0 -1 -1 32767 2 -32768 1 -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
[test]
name: ushort
kernel_name: select_ushort
global_size: 1 0 0
arg_in: 0 buffer short[16] -32768 32767 0 -1 1 -2 -32768 0 0 -1 -1 32767 2 -32768 1 -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
[test]
name: half
kernel_name: select_half
global_size: 1 0 0
arg_in: 0 buffer short[16] -32768 32767 0 -1 1 -2 -32768 0 0 -1 -1 32767 2 -32768 1 -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
[test]
name: int
kernel_name: select_int
global_size: 1 0 0
arg_in: 0 buffer int[16] -2147483648 2147483647 0 -1 1 -2 -2147483648 0 0 -1 -1 2147483647 2 -2147483648 1 \
  -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
[test]
name: uint
kernel_name: select_uint
global_size: 1 0 0
arg_in: 0 buffer int[16] -2147483648 2147483647 0 -1 1 -2 -2147483648 0 0 -1 -1 2147483647 2 -2147483648 1 \
  -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
[test]
name: float
kernel_name: select_float
global_size: 1 0 0
arg_in: 0 buffer int[16] -2147483648 2147483647 0 -1 1 -2 -2147483648 0 0 -1 -1 2147483647 2 -2147483648 1 \
  -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
[test]
name: long
kernel_name: select_long
global_size: 1 0 0
arg_in: 0 buffer long[16] -9223372036854775808 9223372036854775807 0 -1 1 -2 -9223372036854775808 0 0 -1 -1 \
  9223372036854775807 2 -9223372036854775808 1 -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
[test]
name: ulong
kernel_name: select_ulong
global_size: 1 0 0
arg_in: 0 buffer long[16] -9223372036854775808 9223372036854775807 0 -1 1 -2 -9223372036854775808 0 0 -1 -1 \
  9223372036854775807 2 -9223372036854775808 1 -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
[test]
name: double
kernel_name: select_double
global_size: 1 0 0
arg_in: 0 buffer long[16] -9223372036854775808 9223372036854775807 0 -1 1 -2 -9223372036854775808 0 0 -1 -1 \
  9223372036854775807 2 -9223372036854775808 1 -3
arg_out: 1 buffer int[16] 1 1 0 1 1 9 105 42601 1 1 0 1 1 9 105 42601
!*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
// Bit i of a result tells whether lane i took the second value.
#define LANES(T, M, n)                                     \
  {                                                        \
    T chosen[n];                                           \
    vstore##n(select((T##n)(0), (T##n)(1), vload##n(0, (global const M*)masks)), 0, chosen); \
    int taken = 0;                                         \
    for (int i = 0; i < n; ++i) taken |= (int)chosen[i] << i; \
    *out++ = taken;                                        \
  }
#define WIDTHS(T, M)                                                                  \
  for (int i = 0; i < 3; ++i) *out++ = select((T)0, (T)1, (M)masks[i]);               \
  LANES(T, M, 2) LANES(T, M, 3) LANES(T, M, 4) LANES(T, M, 8) LANES(T, M, 16)
#define KERNEL(T, M) \
  kernel void select_##T(global const M* masks, global int* out) { WIDTHS(T, M) WIDTHS(T, u##M) }

KERNEL(char, char)
KERNEL(uchar, char)
KERNEL(short, short)
KERNEL(ushort, short)
KERNEL(half, short)
KERNEL(int, int)
KERNEL(uint, int)
KERNEL(float, int)
KERNEL(long, long)
KERNEL(ulong, long)
KERNEL(double, long)
