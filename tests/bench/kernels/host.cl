kernel void increment(global uint *values) { values[get_global_id(0)] += 1; }

kernel void fill(global uint *values, uint value) { values[get_global_id(0)] = value; }

kernel void touch(global uint *values, uint zero) { values[0] += zero; }
