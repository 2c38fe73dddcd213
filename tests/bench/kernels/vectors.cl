kernel void polynomial16(global const float16 *in, constant float *coefficients, global float16 *out, int terms) {
    float16 x = in[get_global_id(0)], y = 0.0f;
    for (int i = 0; i < terms; i++) y = fma(y, x, (float16)(coefficients[i]));
    out[get_global_id(0)] = y;
}

kernel void blend16(global const uchar16 *a, global const uchar16 *b, global uchar16 *out, ushort alpha) {
    size_t i = get_global_id(0);
    ushort16 mixed = convert_ushort16(a[i]) * alpha + convert_ushort16(b[i]) * (ushort)(256 - alpha);
    out[i] = add_sat(convert_uchar16(mixed >> (ushort)8), (uchar16)(16));
}
