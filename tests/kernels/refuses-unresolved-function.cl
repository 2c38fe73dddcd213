// A function that is called but never defined fails the build, and the log names it.
/*!
[config]
name: refuses-unresolved-function
expect_build_fail: true
expect_build_log: defined_nowhere
!*/
int defined_nowhere(int n);
kernel void k(global int *out) { *out = defined_nowhere(*out); }
