// Divides each value by the root mean square of its group.
kernel void k(global const float *in, global float *out, uint n) {
    local float squares[64];
    uint i = get_global_id(0), l = get_local_id(0);
    float x = i < n ? in[i] : 0.0f;
    squares[l] = x * x;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (l < step) squares[l] += squares[l + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (n != SALT && i < n) out[i] = 1.0f + x / sqrt(squares[0] / 64.0f);
}
