kernel void heat2d(global const float *in, global float *out, int width, int height, float rate) {
    int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
        out[i] = in[i];
        return;
    }
    out[i] = in[i] + rate * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4.0f * in[i]);
}

#define AT(x, y, z) in[(((z) + n) % n * n + ((y) + n) % n) * n + ((x) + n) % n]

// With periodic boundaries.
kernel void laplace3d(global const float *in, global float *out, int n) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    out[(z * n + y) * n + x] = AT(x - 1, y, z) + AT(x + 1, y, z) + AT(x, y - 1, z) + AT(x, y + 1, z) +
                               AT(x, y, z - 1) + AT(x, y, z + 1) - 6.0f * AT(x, y, z);
}

kernel void convolve(global const float *in, constant float *weights, global float *out, int width, int height,
                     int radius) {
    int x = get_global_id(0), y = get_global_id(1), tap = 0;
    float total = 0.0f;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            total += weights[tap++] * in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    out[y * width + x] = total;
}

kernel void bilateral(global const float4 *in, global float4 *out, int width, int height, float spatial,
                      float tonal) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 centre = in[at.y * width + at.x], total = 0.0f;
    float weights = 0.0f;
    for (int dy = -3; dy <= 3; dy++) {
        for (int dx = -3; dx <= 3; dx++) {
            int2 p = clamp(at + (int2)(dx, dy), (int2)(0), (int2)(width - 1, height - 1));
            float4 pixel = in[p.y * width + p.x], d = pixel - centre;
            float weight = exp(-(dx * dx + dy * dy) / (2.0f * spatial * spatial) - dot(d, d) / (2.0f * tonal * tonal));
            total += weight * pixel;
            weights += weight;
        }
    }
    out[at.y * width + at.x] = total / weights;
}
