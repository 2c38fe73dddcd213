// Reported: lane 0 is 165, not 0
/*!
[test]
kernel_name: k
arg_out: 0 buffer uchar[4] repeat 0
!*/
kernel void k(global uchar *out) {}
