/*!
[test]
name: work-items share words of packed structs, which hold integers of every width
kernel_name: k
global_size: 2 0 0
local_size: 2 0 0
arg_in: 1 buffer uchar[30] 1 2 1 3 0 0 0 0 0 0 128 0 0 128 63  4 5 1 6 0 0 0 0 0 0 64 0 0 0 64
arg_out: 0 buffer ulong[8] 4 261 0x4000000000000006 2  1 258 0x8000000000000003 1
!*/
typedef struct __attribute__((packed)) {
  uchar byte;
  ushort pair;
  ulong wide;
  float real;
} Packed;

kernel void k(global ulong4 *out, global const Packed *in) {
  local Packed shared[2];
  size_t i = get_local_id(0);
  shared[i] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  local Packed *other = &shared[1 - i];
  out[i] = (ulong4)(other->byte, other->pair, other->wide, (ulong)other->real);
}
