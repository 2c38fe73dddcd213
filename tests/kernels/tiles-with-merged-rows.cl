// Each work-item runs once, sees its own ids and takes its own way, where one invocation runs several of a column.
/*!
[config]
name: tiles-with-merged-rows
dimensions: 2
global_size: 256 288 0
[test]
name: four rows
kernel_name: sees_ids
local_size: 16 16 0
arg_in: 0 buffer uchar[73728] repeat 0
arg_in: 1 buffer int[256] NULL
arg_in: 2 int 3
arg_out: 0 buffer uchar[73728] repeat 1
[test]
name: a height that only two rows divide
kernel_name: sees_ids
local_size: 32 6 0
arg_in: 0 buffer uchar[73728] repeat 0
arg_in: 1 buffer int[192] NULL
arg_in: 2 int 3
arg_out: 0 buffer uchar[73728] repeat 1
[test]
name: branches, loops and returns that depend on the row
kernel_name: branches_apart
local_size: 8 16 0
arg_in: 0 buffer uchar[73728] repeat 0
arg_in: 1 int 5
arg_out: 0 buffer uchar[73728] repeat 1
!*/
kernel void sees_ids(global uchar *visits, local int *tile, int rounds) {
    int x = get_local_id(0), y = get_local_id(1), width = get_local_size(0), height = get_local_size(1);
    int total = 0;
    for (int round = 0; round < rounds; round++) {
        tile[y * width + x] = get_global_id(1) + round;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < height; k++) total += tile[k * width + x] * y;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    int top = get_group_id(1) * height;
    int expected = y * rounds * height * (2 * top + height - 1 + rounds - 1) / 2;
    visits[get_global_id(1) * 256 + get_global_id(0)] += total == expected && get_global_size(1) == 288;
}

__attribute__((reqd_work_group_size(8, 16, 1)))
kernel void branches_apart(global uchar *visits, int rounds) {
    local int2 tile[8 * 21];
    int x = get_local_id(0), y = get_local_id(1), taken = 0;
    int2 total = 0;
    global uchar *own = &visits[get_global_id(1) * 256 + get_global_id(0)];
    for (int round = 0; round < rounds; round++) {
        for (int row = y; row < 4 * rounds + 1; row += 16) {
            tile[row * 8 + x] = (int2)(row, round);
            taken++;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 4 * rounds + 1; k++) total += tile[k * 8 + x] + y;
        if (y % 4 == round) *own += 10;
        else if (y > 12) *own += 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (total.x != 5 * (210 + 21 * y) || total.y != 21 * (10 + 5 * y) || taken != (y < 5 ? 10 : 5)) return;
    if (y > 12) {
        *own -= 13;
        return;
    }
    *own -= 9;
}
