// Graph searches let many work-items set a byte that others read. Storing what it holds must not clear it for a moment.
/*!
[config]
name: flags-that-stay-set
kernel_name: mark
[test]
name: none is seen clear
global_size: 4194304 0 0
arg_in: 0 buffer uchar[8] repeat 1
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 0
!*/
kernel void mark(volatile global uchar* flags, global int* seenClear) {
  int i = get_global_id(0);
  if (!flags[i % 8]) atomic_inc(seenClear);
  flags[i * 5 % 8] = 1;
}
