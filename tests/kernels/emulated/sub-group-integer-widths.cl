// One partly filled sub-group of four, with values whose sums carry from one word into the next.
/*!
[config]
name: sub-group-integer-widths
build_options: -cl-std=CL3.0
require_device_extensions: cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_clustered_reduce
global_size: 4 0 0
local_size: 4 0 0
[test]
name: long
kernel_name: longs
arg_in: 0 buffer long[4] 4294967295 -2 4294967297 5
arg_out: 1 buffer long[28] \
  8589934595 9223372036854775807 4294967295 4294967293 4294967295 -2 4294967297 \
  8589934595 4294967295 -2 4294967293 0 4294967295 0 \
  8589934595 -2 -2 4294967302 -1 5 4294967297 \
  8589934595 -2 -2 4294967302 0 4294967297 0
[test]
name: char
kernel_name: chars
arg_in: 0 buffer char[4] 100 -128 90 -3
arg_out: 1 buffer int[16] 59 127 -128 100  59 100 100 128  59 -128 100 128  59 -128 100 253
!*/
kernel void longs(global const long* in, global long* out) {
  const uint lane = get_sub_group_local_id();
  const long x = in[lane];
  out += 7 * lane;
  out[0] = sub_group_reduce_add(x);
  out[1] = sub_group_scan_exclusive_min(x);
  out[2] = sub_group_scan_inclusive_max((ulong)x);
  out[3] = sub_group_clustered_reduce_add(x, 2);
  out[4] = out[6] = 0;
  out[5] = sub_group_shuffle_xor(x, 1);
  if (lane % 2 == 0) {
    out[4] = sub_group_non_uniform_scan_inclusive_mul(x);
    out[6] = sub_group_non_uniform_reduce_max(x) + sub_group_non_uniform_all_equal(x & ~0xfffffffeL);
  }
}

kernel void chars(global const char* in, global int* out) {
  const char x = in[get_sub_group_local_id()];
  out += 4 * get_sub_group_local_id();
  out[0] = sub_group_reduce_add(x);
  out[1] = sub_group_scan_exclusive_min(x);
  out[2] = sub_group_scan_exclusive_max(x);
  out[3] = sub_group_scan_inclusive_max((uchar)x);
}
