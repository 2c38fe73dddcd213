constant uint md5_sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};
constant uint md5_shifts[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

// The digest is fed back into the block, `rounds` times, as in password hashing.
kernel void md5(global const uint *blocks, global uint4 *digests, int rounds) {
    uint w[16];
    for (int i = 0; i < 16; i++) w[i] = blocks[get_global_id(0) * 16 + i];
    for (int round = 0; round < rounds; round++) {
        uint a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476;
        #pragma unroll
        for (int i = 0; i < 64; i++) {
            uint f;
            if (i < 16) f = bitselect(d, c, b) + w[i];
            else if (i < 32) f = bitselect(c, b, d) + w[(5 * i + 1) & 15];
            else if (i < 48) f = (b ^ c ^ d) + w[(3 * i + 5) & 15];
            else f = (c ^ (b | ~d)) + w[(7 * i) & 15];
            f = b + rotate(a + f + md5_sines[i], md5_shifts[i / 16][i & 3]);
            a = d; d = c; c = b; b = f;
        }
        w[0] = a + 0x67452301; w[1] = b + 0xefcdab89; w[2] = c + 0x98badcfe; w[3] = d + 0x10325476;
    }
    digests[get_global_id(0)] = (uint4)(w[0], w[1], w[2], w[3]);
}

constant uint sha256_roots[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};
#define ROR(x, n) ((x) >> (n) | (x) << (32 - (n)))

// Compresses `rounds` blocks, each the given one plus a counter.
kernel void sha256(global const uint *blocks, global uint *digests, int rounds) {
    uint state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    for (int round = 0; round < rounds; round++) {
        uint w[64];
        for (int i = 0; i < 16; i++) w[i] = blocks[get_global_id(0) * 16 + i] + round;
        for (int i = 16; i < 64; i++)
            w[i] = w[i - 16] + w[i - 7] + (ROR(w[i - 15], 7) ^ ROR(w[i - 15], 18) ^ w[i - 15] >> 3) +
                   (ROR(w[i - 2], 17) ^ ROR(w[i - 2], 19) ^ w[i - 2] >> 10);
        uint a = state[0], b = state[1], c = state[2], d = state[3];
        uint e = state[4], f = state[5], g = state[6], h = state[7];
        #pragma unroll
        for (int i = 0; i < 64; i++) {
            uint t1 = h + (ROR(e, 6) ^ ROR(e, 11) ^ ROR(e, 25)) + ((e & f) ^ (~e & g)) + sha256_roots[i] + w[i];
            uint t2 = (ROR(a, 2) ^ ROR(a, 13) ^ ROR(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
            h = g; g = f; f = e; e = d + t1; d = c; c = b; b = a; a = t1 + t2;
        }
        state[0] += a; state[1] += b; state[2] += c; state[3] += d;
        state[4] += e; state[5] += f; state[6] += g; state[7] += h;
    }
    for (int i = 0; i < 8; i++) digests[get_global_id(0) * 8 + i] = state[i];
}

kernel void crc32(global const uchar *messages, global uint *checksums, int length) {
    local uint table[256];
    uint entry = get_local_id(0);
    for (int bit = 0; bit < 8; bit++) entry = entry & 1 ? 0xedb88320 ^ (entry >> 1) : entry >> 1;
    table[get_local_id(0)] = entry;
    barrier(CLK_LOCAL_MEM_FENCE);
    global const uchar *message = messages + get_global_id(0) * length;
    uint crc = ~0u;
    for (int i = 0; i < length; i++) crc = table[(crc ^ message[i]) & 255] ^ (crc >> 8);
    checksums[get_global_id(0)] = ~crc;
}

ulong splitmix(ulong *state) {
    ulong z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

kernel void count_in_circle(ulong seed, global uint *hits, int samples) {
    ulong state = seed + (get_global_id(0) << 32);
    uint inside = 0;
    for (int i = 0; i < samples; i++) {
        ulong bits = splitmix(&state), x = bits >> 33, y = bits & 0x7fffffff;
        inside += x * x + y * y < 1ul << 62;
    }
    hits[get_global_id(0)] = inside;
}

// Fermat's test of each odd number from `first` on.
kernel void test_primes(uint first, global uint *residues) {
  const uint modulus = first + 2 * get_global_id(0);
  ulong base = 2, residue = 1;
  for (uint exponent = modulus - 1; exponent != 0; exponent >>= 1) {
    if (exponent & 1) residue = residue * base % modulus;
    base = base * base % modulus;
  }
  residues[get_global_id(0)] = residue;
}
