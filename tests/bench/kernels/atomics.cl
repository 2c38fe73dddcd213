kernel void histogram(global const uchar4 *pixels, uint n, global uint *bins) {
    local uint counts[256];
    counts[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        uchar4 pixel = pixels[i];
        atomic_inc(&counts[pixel.x]);
        atomic_inc(&counts[pixel.y]);
        atomic_inc(&counts[pixel.z]);
        atomic_inc(&counts[pixel.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[get_local_id(0)], counts[get_local_id(0)]);
}

kernel void scatter_add(global const uint *keys, global const uint *values, volatile global uint *totals) {
    size_t i = get_global_id(0);
    atomic_add(&totals[keys[i]], values[i]);
}
