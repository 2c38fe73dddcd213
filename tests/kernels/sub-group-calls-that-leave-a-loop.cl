// A non-uniform call is made by the work-items of one iteration, though all that follows it is a way out.
/*!
[config]
name: sub-group-calls-that-leave-a-loop
build_options: -cl-std=CL3.0
require_device_extensions: cl_khr_subgroup_ballot cl_khr_subgroup_non_uniform_arithmetic
global_size: 4 0 0
local_size: 4 0 0
[test]
name: sums by key
kernel_name: sums_by_key
arg_in: 0 buffer int[4] 7 5 7 9
arg_out: 1 buffer int[4] 105 102 105 108
[test]
name: a return from two loops, through a function
kernel_name: one_at_a_time
arg_in: 0 int 3
arg_out: 1 buffer int[4] 1 12 24 108
[test]
name: a break in the round that is each one's own
kernel_name: own_round
arg_in: 0 buffer int[4] 2 0 2 1
arg_out: 1 buffer int[4] 5 2 5 8
[test]
name: a break that only inlining shows to be certain
kernel_name: certain_break
arg_in: 0 buffer int[4] 2 0 2 1
arg_out: 1 buffer int[4] 5 2 5 8
[test]
name: those that continue wait for the next round
kernel_name: skipped_rounds
arg_in: 0 buffer int[4] 2 0 2 1
arg_out: 1 buffer int[4] 5 2 5 8
[test]
name: all meet again after the loop
kernel_name: after_the_loop
arg_in: 0 buffer int[4] 3 0 2 1
arg_out: 1 buffer int[4] 6 6 6 6
[test]
name: and after one that a goto enters
kernel_name: after_goto
arg_in: 0 buffer int[4] 3 0 2 1
arg_out: 1 buffer int[4] 6 6 6 6
!*/
kernel void sums_by_key(global const int* keys, global int* out) {
  const int i = get_sub_group_local_id();
  while (true) {
    if (sub_group_broadcast_first(keys[i]) == keys[i]) {
      out[i] = sub_group_non_uniform_reduce_add(1 << i);
      break;
    }
  }
  out[i] += sub_group_reduce_add(25);
}

__attribute__((noinline)) int active_lanes(void) { return sub_group_ballot(1).x; }

kernel void one_at_a_time(int turns, global int* out) {
  for (int round = 0; round < turns; ++round) {
    for (int turn = 0; turn < turns; ++turn) {
      if (sub_group_elect()) {
        out[get_sub_group_local_id()] = 100 * round + 10 * turn + active_lanes();
        return;
      }
    }
  }
}

kernel void own_round(global const int* rounds, global int* out) {
  const int i = get_sub_group_local_id();
  for (int round = 0; round < get_global_size(0); ++round) {
    if (round == rounds[i]) {
      out[i] = sub_group_ballot(1).x;
      break;
    }
  }
}

void take_rounds(int own, bool once, global int* out) {
  for (int round = 0; round < get_global_size(0); ++round) {
    if (round == own) {
      *out = sub_group_ballot(1).x;
      if (once) break;
    }
  }
}

kernel void certain_break(global const int* rounds, global int* out) {
  const int i = get_sub_group_local_id();
  take_rounds(rounds[i], true, out + i);
}

kernel void skipped_rounds(global const int* rounds, global int* out) {
  const int i = get_sub_group_local_id();
  int round = -1;
  while (++round < get_global_size(0)) {
    if (round != rounds[i]) continue;
    out[i] = sub_group_ballot(1).x;
  }
}

kernel void after_the_loop(global const int* limits, global int* out) {
  const int i = get_sub_group_local_id();
  int count = 0;
  for (;; ++count) {
    if (count * count >= limits[i] * limits[i]) break;
  }
  out[i] = sub_group_non_uniform_reduce_add(count);
}

kernel void after_goto(global const int* limits, global int* out) {
  const int i = get_sub_group_local_id();
  int count = 0;
  goto test;
again:
  ++count;
test:
  if (count * count < limits[i] * limits[i]) goto again;
  out[i] = sub_group_non_uniform_reduce_add(count);
}
