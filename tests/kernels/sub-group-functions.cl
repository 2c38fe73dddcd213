// One partly filled sub-group, so that the values hold for every sub-group size from 4 up.
/*!
[config]
name: sub-group-functions
build_options: -cl-std=CL3.0
require_device_extensions: cl_khr_subgroup_rotate cl_khr_subgroup_clustered_reduce
[test]
name: four lanes
kernel_name: lanes
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer int[4] 3 -1 4 9
arg_out: 1 buffer int[28] 15 0 4 -1 -1 2 13 15 3 4 3 3 2 13 15 2 4 9 9 13 13 15 6 4 4 4 13 13
!*/
kernel void lanes(global const int* in, global int* out) {
  const int x = in[get_sub_group_local_id()];
  out += 7 * get_sub_group_local_id();
  out[0] = sub_group_reduce_add(x);
  out[1] = sub_group_scan_exclusive_add(x);
  out[2] = sub_group_broadcast(x, in[0] - 1);
  out[3] = sub_group_shuffle_xor(x, 1);
  out[4] = sub_group_clustered_rotate(x, 1, 2);
  out[5] = sub_group_clustered_reduce_add(x, 2);
  out[6] = sub_group_ballot(x > 0).x;
}
