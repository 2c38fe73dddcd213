// Each group sums its values, weighted, and scales the sum. It has every kind of argument, and program data.

constant float weights[4] = {1, 2, 4, 8};

kernel void sums(global float* out, global const float* in, local float* terms, float scale) {
  terms[get_local_id(0)] = in[get_global_id(0)] * weights[get_global_id(0) % 4];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  float sum = 0;
  for (uint i = 0; i < get_local_size(0); ++i) sum += terms[i];
  out[get_group_id(0)] = sum * scale;
}
