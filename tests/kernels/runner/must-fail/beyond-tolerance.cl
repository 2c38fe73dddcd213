// Reported: lane 1 is 1.00000036, not 1
/*!
[test]
kernel_name: k
arg_out: 0 buffer float[2] 1 1 tolerance 2 ulp
!*/
kernel void k(global uint *out) { out[0] = 0x3f800002; out[1] = 0x3f800003; }
