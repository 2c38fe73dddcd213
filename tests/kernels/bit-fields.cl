// Bit fields that are empty, in the middle and as wide as their type, in scalars and vectors; and reversed bits.
/*!
[config]
name: bit-fields
require_device_extensions: cl_khr_extended_bit_ops
build_options: -cl-std=CL3.1
global_size: 3 0 0
[test]
name: fields
kernel_name: fields
arg_in: 0 buffer uint[6] 32 0 4 8 0 32
arg_out: 1 buffer uint[15] 0x12345a78 0 0 0x78 0x1e5a2c48 \
  0x12345ff8 0xa7 0xffffffa7 0x78 0x1e5a2c48 \
  0xffffffff 0x12345a78 0x12345a78 0xffffff80 0x1e5a2c48
!*/
kernel void fields(global const uint *in, global uint *out) {
    size_t i = get_global_id(0);
    uint offset = in[2 * i], count = in[2 * i + 1], x = 0x12345a78 + in[1];
    out[5 * i] = bitfield_insert(x, ~0u, offset, count);
    out[5 * i + 1] = bitfield_extract_unsigned((long2)(x), offset, count).y;
    out[5 * i + 2] = bitfield_extract_signed(x, offset, count);
    out[5 * i + 3] = bitfield_insert((char3)(x), (char3)(-128), 0, count / 32 * 8).z;
    out[5 * i + 4] = bit_reverse(x);
}
