// Pictures here are bytes, with a step between rows and an offset to the first.

#define ROWS_PER_ITEM 4

kernel void to_grey(global const uchar *source, int source_step, int source_offset, global uchar *target,
                    int target_step, int target_offset, int rows, int columns) {
    int x = get_global_id(0), y = get_global_id(1) * ROWS_PER_ITEM;
    if (x >= columns) return;
    int from = mad24(y, source_step, mad24(x, 3, source_offset)), to = mad24(y, target_step, x + target_offset);
    #pragma unroll
    for (int row = 0; row < ROWS_PER_ITEM; ++row) {
        if (y < rows) {
            uchar3 pixel = vload3(0, source + from);
            target[to] = (mad24((int)pixel.x, 1868, mad24((int)pixel.y, 9617, mul24((int)pixel.z, 4899))) + 8192) >> 14;
            ++y;
            from += source_step;
            to += target_step;
        }
    }
}

#define PIXEL(x, y) convert_int4(*(global const uchar4 *)(source + mad24(y, source_step, (x) * 4)))

// Bilinear, with 11-bit weights.
kernel void resize(global const uchar *source, int source_step, int source_side, global uchar *target,
                   int target_step, int target_side, float scale) {
    int dx = get_global_id(0), dy = get_global_id(1);
    if (dx >= target_side || dy >= target_side) return;
    float sx = (dx + 0.5f) * scale - 0.5f, sy = (dy + 0.5f) * scale - 0.5f;
    int x = floor(sx), y = floor(sy);
    int u = rint((sx - x) * 2048), v = rint((sy - y) * 2048);
    if (x < 0) x = 0, u = 0;
    if (y < 0) y = 0, v = 0;
    int x1 = min(x + 1, source_side - 1), y1 = min(y + 1, source_side - 1);
    int4 sum = (2048 - u) * (2048 - v) * PIXEL(x, y) + u * (2048 - v) * PIXEL(x1, y) +
               (2048 - u) * v * PIXEL(x, y1) + u * v * PIXEL(x1, y1);
    *(global uchar4 *)(target + mad24(dy, target_step, dx * 4)) = convert_uchar4_sat((sum + (1 << 21)) >> 22);
}

typedef struct {
    float matrix[9];
    float knots[32];
} Profile;

float through_curve(const Profile *profile, float value) {
    float position = clamp(value, 0.0f, 1.0f) * 30.0f;
    int knot = position;
    return mix(profile->knots[knot], profile->knots[knot + 1], position - knot);
}

float4 lab_f(float4 x) { return x > 216.0f / 24389.0f ? cbrt(x) : (24389.0f / 27.0f * x + 16.0f) / 116.0f; }

// From a camera's colours to Lab, by a profile that is passed by value.
kernel void to_lab(global const float4 *in, global float4 *out, const int width, const int height, Profile profile) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float4 pixel = in[y * width + x];
    float camera[3] = {through_curve(&profile, pixel.x), through_curve(&profile, pixel.y), through_curve(&profile, pixel.z)};
    float xyz[3];
    for (int j = 0; j < 3; j++) {
        xyz[j] = 0.0f;
        for (int i = 0; i < 3; i++) xyz[j] += profile.matrix[3 * j + i] * camera[i];
    }
    float4 f = lab_f((float4)(xyz[0] / 0.9642f, xyz[1], xyz[2] / 0.8249f, 1.0f));
    out[y * width + x] = (float4)(116.0f * f.y - 16.0f, 500.0f * (f.x - f.y), 200.0f * (f.y - f.z), pixel.w);
}

// One scale of a wavelet transform that stops at edges.
kernel void wavelet(global const float4 *in, global float4 *coarse, const int width, const int height, const int scale,
                    const float sharpen, global const float *filter) {
    const int x = get_global_id(0), y = get_global_id(1), step = 1 << scale;
    if (x >= width || y >= height) return;
    float4 centre = in[y * width + x], sum = 0.0f, total = 0.0f;
    for (int j = 0; j < 5; j++) {
        for (int i = 0; i < 5; i++) {
            int xx = clamp(mad24(step, i - 2, x), 0, width - 1), yy = clamp(mad24(step, j - 2, y), 0, height - 1);
            float4 pixel = in[yy * width + xx], d = centre - pixel;
            float light = native_exp(-d.x * d.x * sharpen), colour = native_exp(-(d.y * d.y + d.z * d.z) * sharpen);
            float4 weight = filter[j * 5 + i] * (float4)(light, colour, colour, 1.0f);
            sum += weight * pixel;
            total += weight;
        }
    }
    coarse[y * width + x] = sum / total;
}
