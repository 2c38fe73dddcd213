// Reported: the build should have failed
/*!
[config]
expect_build_fail: true
!*/
kernel void k(global int *out) { *out = 1; }
