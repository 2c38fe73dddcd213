kernel void sum(global const float *in, global float *partial, local float *scratch, uint n) {
    uint l = get_local_id(0);
    float total = 0.0f;
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) total += in[i];
    scratch[l] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = get_local_size(0) / 2; step > 0; step >>= 1) {
        if (l < step) scratch[l] += scratch[l + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0) partial[get_group_id(0)] = scratch[0];
}

float group_reduce(local float *scratch, float value, bool maximum) {
    int l = get_local_id(0);
    scratch[l] = value;
    for (int step = 64; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < step) scratch[l] = maximum ? fmax(scratch[l], scratch[l + step]) : scratch[l] + scratch[l + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    value = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

// A group for each row.
__attribute__((reqd_work_group_size(128, 1, 1)))
kernel void softmax(global const float *in, global float *out, int columns) {
    local float scratch[128];
    in += get_group_id(0) * columns;
    out += get_group_id(0) * columns;
    float top = -INFINITY, total = 0.0f;
    for (int c = get_local_id(0); c < columns; c += 128) top = fmax(top, in[c]);
    top = group_reduce(scratch, top, true);
    for (int c = get_local_id(0); c < columns; c += 128) total += exp(in[c] - top);
    total = group_reduce(scratch, total, false);
    for (int c = get_local_id(0); c < columns; c += 128) out[c] = exp(in[c] - top) / total;
}

// The exclusive prefix sum of each block, by an up-sweep and a down-sweep.
kernel void scan(global const uint *in, global uint *out, local uint *tree) {
    int l = get_local_id(0), n = 2 * get_local_size(0), stride = 1;
    size_t i = 2 * get_global_id(0);
    tree[2 * l] = in[i];
    tree[2 * l + 1] = in[i + 1];
    for (int active = n / 2; active > 0; active /= 2, stride *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < active) tree[stride * (2 * l + 2) - 1] += tree[stride * (2 * l + 1) - 1];
    }
    if (l == 0) tree[n - 1] = 0;
    for (int active = 1; active < n; active *= 2) {
        stride /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < active) {
            int left = stride * (2 * l + 1) - 1, right = left + stride;
            uint carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tree[2 * l];
    out[i + 1] = tree[2 * l + 1];
}
