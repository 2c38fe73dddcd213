/*!
[config]
expect_build_fail: true
expect_build_log: inline assembly is not supported
!*/
kernel void k(global uint *out) {
  uint lane;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  *out = lane;
}
