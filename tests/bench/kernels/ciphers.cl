#define COLUMN(a, b, c, d) \
    (table[a >> 24] ^ rotate(table[b >> 16 & 255], 24u) ^ rotate(table[c >> 8 & 255], 16u) ^ rotate(table[d & 255], 8u))

// The rounds of AES in counter mode, with their table in local memory.
kernel void table_cipher(global const uint4 *in, global uint4 *out, global const uint *words, constant uint4 *keys) {
    local uint table[256];
    for (int i = get_local_id(0); i < 256; i += get_local_size(0)) table[i] = words[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    size_t block = get_global_id(0);
    uint4 s = (uint4)(1, 2, 3, block) ^ keys[0];
    for (int round = 1; round <= 10; round++) {
        s = keys[round] ^ (uint4)(COLUMN(s.x, s.y, s.z, s.w), COLUMN(s.y, s.z, s.w, s.x), COLUMN(s.z, s.w, s.x, s.y),
                                  COLUMN(s.w, s.x, s.y, s.z));
    }
    out[block] = in[block] ^ s;
}

#define LIMBS 8

// Montgomery's product, without the last subtraction.
void multiply_limbs(uint *result, const uint *a, const uint *b, constant uint *modulus, uint inverse) {
    uint t[LIMBS + 1] = {0};
    for (int i = 0; i < LIMBS; i++) {
        ulong carry = 0;
        for (int j = 0; j < LIMBS; j++) {
            carry += (ulong)a[j] * b[i] + t[j];
            t[j] = (uint)carry;
            carry >>= 32;
        }
        ulong top = carry + t[LIMBS];
        uint m = t[0] * inverse;
        carry = ((ulong)m * modulus[0] + t[0]) >> 32;
        for (int j = 1; j < LIMBS; j++) {
            carry += (ulong)m * modulus[j] + t[j];
            t[j - 1] = (uint)carry;
            carry >>= 32;
        }
        top += carry;
        t[LIMBS - 1] = (uint)top;
        t[LIMBS] = top >> 32;
    }
    for (int i = 0; i < LIMBS; i++) result[i] = t[i];
}

kernel void square_repeatedly(global const uint *in, global uint *out, constant uint *modulus, uint inverse, int times) {
    size_t id = get_global_id(0), count = get_global_size(0);
    uint x[LIMBS];
    for (int i = 0; i < LIMBS; i++) x[i] = in[i * count + id];
    for (int i = 0; i < times; i++) multiply_limbs(x, x, x, modulus, inverse);
    for (int i = 0; i < LIMBS; i++) out[i * count + id] = x[i];
}
