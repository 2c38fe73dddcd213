// An inner loop whose length follows the outer one's counter, in local memory, between barriers. A Vulkan driver
// that unrolls it has read the last terms of the sums from the wrong place.
/*!
[config]
name: triangular-loop-nest
global_size: 16 0 0
local_size: 16 0 0
[test]
kernel_name: invert
arg_in: 0 buffer float[4] -1 0 1 2
arg_out: 1 buffer float[16] 1.5 0.5 -0.5 -1.5 2.5 4.5 0.5 -11.5 -3.5 20.5 28.5 -35.5 -75.5 20.5 204.5 60.5
!*/
// Inverts a lower triangle with a unit diagonal, and gives the first column.
kernel __attribute__((reqd_work_group_size(16, 1, 1))) void invert(global const float *values, global float *out) {
    local float m[16][16];
    int row = get_local_id(0);
    for (int c = 0; c < 16; c++) m[row][c] = c < row ? values[(row * 5 + c * 3) % 4] : c == row;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int c = 14; c >= 0; c--) {
        float sum = 0;
        if (row > c) {
            for (int k = c + 1; k < 16; k++) sum += m[row][k] * m[k][c];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row > c) m[row][c] = -m[c][c] * sum;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row] = m[row][0] + 0.5f;
}
