#define TILE 16
#define BLOCK 4

kernel void sgemm_tiled(global const float *a, global const float *b, global float *c, int n) {
    local float as[TILE][TILE], bs[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float total = 0.0f;
    for (int t = 0; t < n; t += TILE) {
        as[y][x] = a[row * n + t + x];
        bs[y][x] = b[(t + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) total += as[y][k] * bs[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = total;
}

// Each work-item keeps a BLOCK x BLOCK square of the product in registers.
__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void sgemm_blocked(global const float *restrict a, global const float *restrict b, global float *restrict c,
                          int n) {
    local float as[TILE][TILE * BLOCK + 4], bs[TILE][TILE * BLOCK];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE * BLOCK, top = get_group_id(1) * TILE * BLOCK;
    float total[BLOCK][BLOCK] = {{0.0f}};
    for (int t = 0; t < n; t += TILE) {
        #pragma unroll
        for (int i = 0; i < BLOCK; i++) {
            as[x][y + i * TILE] = a[(top + y + i * TILE) * n + t + x];
            bs[y][x + i * TILE] = b[(t + y) * n + left + x + i * TILE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        #pragma unroll
        for (int k = 0; k < TILE; k++) {
            float row[BLOCK];
            for (int j = 0; j < BLOCK; j++) row[j] = bs[k][x * BLOCK + j];
            for (int i = 0; i < BLOCK; i++) {
                float value = as[k][y * BLOCK + i];
                for (int j = 0; j < BLOCK; j++) total[i][j] = mad(value, row[j], total[i][j]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < BLOCK; i++)
        for (int j = 0; j < BLOCK; j++) c[(top + y * BLOCK + i) * n + left + x * BLOCK + j] = total[i][j];
}

kernel void transpose(global const float *in, global float *out, int n) {
    local float tile[32][33];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    for (int j = 0; j < 32; j += 8) tile[y + j][x] = in[(top + y + j) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 32; j += 8) out[(left + y + j) * n + top + x] = tile[x][y + j];
}

kernel void nbody(global const float4 *bodies, global float4 *accelerations, local float4 *tile, int n) {
    int l = get_local_id(0), size = get_local_size(0);
    float3 here = bodies[get_global_id(0)].xyz, total = 0.0f;
    for (int first = 0; first < n; first += size) {
        tile[l] = bodies[first + l];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < size; j++) {
            float3 d = tile[j].xyz - here;
            float inverse = rsqrt(dot(d, d) + 0.01f);
            total += d * (tile[j].w * inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    accelerations[get_global_id(0)] = (float4)(total, 0.0f);
}

// A radix-2 Stockham transform of 512 points for each group.
kernel void fft512(global const float2 *in, global float2 *out) {
    local float2 points[512];
    int l = get_local_id(0), first = get_group_id(0) * 512;
    float2 a = in[first + l], b = in[first + l + 256];
    for (int span = 1; span < 512; span *= 2) {
        int k = l & (span - 1), at = 2 * l - k;
        float c, s = sincos(-M_PI_F * k / span, &c);
        b = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);
        points[at] = a + b;
        points[at + span] = a - b;
        barrier(CLK_LOCAL_MEM_FENCE);
        a = points[l];
        b = points[l + 256];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[first + l] = a;
    out[first + l + 256] = b;
}
