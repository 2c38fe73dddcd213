// Each group sorts 512 keys.
kernel void bitonic512(global const uint *in, global uint *out) {
    local uint keys[512];
    uint l = get_local_id(0), first = get_group_id(0) * 512;
    keys[l] = in[first + l];
    keys[l + 256] = in[first + l + 256];
    for (uint size = 2; size <= 512; size <<= 1) {
        bool descending = (l & (size / 2)) != 0;
        for (uint stride = size / 2; stride > 0; stride >>= 1) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint at = 2 * l - (l & (stride - 1)), a = keys[at], b = keys[at + stride];
            if ((a > b) != descending) {
                keys[at] = b;
                keys[at + stride] = a;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + l] = keys[l];
    out[first + l + 256] = keys[l + 256];
}

// Each group sorts 256 keys, by a stable split on each bit.
kernel void radix256(global const uint *in, global uint *out, int bits) {
    local uint keys[256];
    local ushort ones[256];
    uint l = get_local_id(0), key = in[get_global_id(0)];
    for (int bit = 0; bit < bits; bit++) {
        uint set = (key >> bit) & 1;
        ones[l] = set;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint step = 1; step < 256; step *= 2) {
            ushort before = l >= step ? ones[l - step] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            ones[l] += before;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        keys[set ? 255 - ones[255] + ones[l] : l - ones[l]] = key;
        barrier(CLK_LOCAL_MEM_FENCE);
        key = keys[l];
    }
    out[get_global_id(0)] = key;
}
