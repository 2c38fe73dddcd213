// What a loop computes only within a selection is needed again behind it.
/*!
[config]
name: loop-that-ends-in-a-selection
global_size: 8 0 0
local_size: 8 0 0
[test]
name: rounds
kernel_name: rounds
arg_in: 0 buffer uint[8] 3 305419896 7 4294967293 100 6 2147483649 13
arg_in: 1 uint 6
arg_in: 2 buffer uint[256] repeat 0
arg_out: 3 buffer ulong[8] 0x3d65d75467 0x749230489c47c793 0x8f42f67988 0x3ba3e3693b7cf38e \
  0x7fe980a28db 0x7acbaea8ef 0x147747c68b 0x10a0ea52844
!*/
kernel void rounds(global const uint* in, uint turn, global uint* notes, global ulong* out) {
  const uint i = get_global_id(0), x = in[i];
  const ushort low = in[i];
  ulong sum = 0;
  int fuel = 6;
again:
  if (turn % 3 != 0 && fuel-- > 0) goto again;
  vstore3((uint3)(low, 1, x % 3 == 1 ? 9 : clz(x)), get_global_size(0) & 3, notes + 32 * i);
  if ((turn + get_group_id(0)) & 1) --fuel;
  sum = (sum ^ sum >> 29) * 33 + 2 * x;
  if (turn % 5 < 2 && fuel-- > 0) goto again;
  out[i] = (sum ^ sum >> 29) * 33 + low;
}
