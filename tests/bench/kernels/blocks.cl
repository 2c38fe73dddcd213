// The cosine transform of each 8 x 8 block of a picture.
kernel void block_dct(global const float *in, global float *out, constant float *basis, local float *block, uint width) {
    uint x = get_local_id(0), y = get_local_id(1), top = get_group_id(1) * 8;
    float total = 0.0f;
    for (uint k = 0; k < 8; k++) total += basis[y * 8 + k] * in[(top + k) * width + get_global_id(0)];
    block[y * 8 + x] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    total = 0.0f;
    for (uint k = 0; k < 8; k++) total += block[y * 8 + k] * basis[x * 8 + k];
    out[get_global_id(1) * width + get_global_id(0)] = total;
}

// For each pair of points, the sum of the differences between their features.
kernel void pair_distances(global const int *points, global int *distances, int count, int features) {
    local int rows[16][17], columns[16][17];
    int x = get_local_id(0), y = get_local_id(1), row = get_global_id(1), column = get_global_id(0);
    int other = get_group_id(0) * 16 + y, total = 0;
    for (int first = 0; first < features; first += 16) {
        rows[y][x] = row < count && first + x < features ? points[row * features + first + x] : 0;
        columns[x][y] = other < count && first + x < features ? points[other * features + first + x] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) total += abs(rows[y][k] - columns[k][x]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < count && column < count) distances[row * count + column] = total;
}

// A 3 x 3 layer of a neural network, with its weights kept as halves. A work-item gives four channels of a pixel.
kernel void conv_layer(global const float *in, global const half *weights, global float4 *out, int side, int channels) {
    int x = get_global_id(0), y = get_global_id(1), filter = get_global_id(2);
    float4 total = 0.0f;
    for (int c = 0; c < channels; c++) {
        for (int j = -1; j <= 1; j++) {
            for (int i = -1; i <= 1; i++) {
                if (x + i < 0 || x + i >= side || y + j < 0 || y + j >= side) continue;
                total += in[(c * side + y + j) * side + x + i] *
                         vload_half4((filter * channels + c) * 9 + (j + 1) * 3 + i + 1, weights);
            }
        }
    }
    out[(filter * side + y) * side + x] = fmax(total, 0.0f);
}
