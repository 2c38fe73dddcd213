// OpenCL C has no recursion, and the log says that this is the cause.
/*!
[config]
name: refuses-recursion
expect_build_fail: true
expect_build_log: recursi
!*/
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
kernel void k(global int *out) { *out = fibonacci(*out); }
