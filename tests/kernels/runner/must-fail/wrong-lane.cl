// Reported: lane 3 is 3, not 4
/*!
[test]
kernel_name: k
global_size: 4 0 0
arg_out: 0 buffer int[4] 0 1 2 4
!*/
kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0); }
