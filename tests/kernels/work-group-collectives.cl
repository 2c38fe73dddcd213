// Reductions, scans, a broadcast and votes in two-dimensional groups that fill no whole number of sub-groups.
/*!
[config]
name: work-group-collectives
build_options: -cl-std=CL3.0
[test]
name: 5 by 3
kernel_name: collectives
global_size: 5 6 0
local_size: 5 3 0
dimensions: 2
arg_in: 0 buffer int[30] -4 3 -1 6 2 -2 5 1 -3 4 0 -4 3 -1 6 2 -2 5 1 -3 4 0 -4 3 -1 6 2 -2 5 1
arg_out: 1 buffer int[210] 15 -4 2147483647 6 -3 1 0 15 -1 -4 6 -3 1 0 15 -2 -4 6 -3 1 0 15 4 -4 6 -3 1 0 15 \
  6 -4 6 -3 1 0 15 4 -4 6 -3 1 0 15 9 -4 6 -3 1 0 15 10 -4 6 -3 1 0 15 7 -4 6 -3 1 0 15 11 -4 6 -3 1 0 15 11 \
  -4 6 -3 1 0 15 7 -4 6 -3 1 0 15 10 -4 6 -3 1 0 15 9 -4 6 -3 1 0 15 15 -4 6 -3 1 0 17 2 2147483647 6 3 1 0 17 \
  0 2 6 3 1 0 17 5 -2 6 3 1 0 17 6 -2 6 3 1 0 17 3 -2 6 3 1 0 17 7 -3 6 3 1 0 17 7 -3 6 3 1 0 17 3 -3 6 3 1 0 \
  17 6 -4 6 3 1 0 17 5 -4 6 3 1 0 17 11 -4 6 3 1 0 17 13 -4 6 3 1 0 17 11 -4 6 3 1 0 17 16 -4 6 3 1 0 17 17 -4 \
  6 3 1 0
!*/
kernel void collectives(global const int* in, global int* out) {
  const int x = in[get_global_linear_id()];
  out += 7 * get_global_linear_id();
  out[0] = work_group_reduce_add(x);
  out[1] = work_group_scan_inclusive_add((long)x);
  out[2] = work_group_scan_exclusive_min(x);
  out[3] = work_group_reduce_max((float)x);
  out[4] = work_group_broadcast(x, 3, 1);
  out[5] = work_group_any(x == 6) != 0;
  out[6] = work_group_all(x > -4) != 0;
}
