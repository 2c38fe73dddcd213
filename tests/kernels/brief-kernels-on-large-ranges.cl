// Each work-item runs once and sees its own ids, where one group of the dispatch runs several of the range's.
/*!
[config]
name: brief-kernels-on-large-ranges
dimensions: 2
[test]
name: groups that share out in fours
kernel_name: sees_groups
global_size: 120 2100 0
local_size: 10 3 0
arg_in: 0 buffer uchar[252000] repeat 0
arg_in: 1 int 12
arg_out: 0 buffer uchar[252000] repeat 1
[test]
name: groups that share out in twos
kernel_name: sees_groups
global_size: 120 2100 0
local_size: 20 3 0
arg_in: 0 buffer uchar[252000] repeat 0
arg_in: 1 int 6
arg_out: 0 buffer uchar[252000] repeat 1
[test]
name: a prime number of groups
kernel_name: sees_range
global_size: 136 1900 0
local_size: 8 4 0
arg_in: 0 buffer uchar[258400] repeat 0
arg_in: 1 int 136
arg_out: 0 buffer uchar[258400] repeat 1
!*/
kernel void sees_groups(global uchar *visits, int groups) {
    size_t x = get_group_id(0) * get_local_size(0) + get_local_id(0);
    if (x != get_global_id(0) || get_num_groups(0) != groups) return;
    visits[get_global_id(1) * get_global_size(0) + x] += 1;
}
kernel void sees_range(global uchar *visits, int width) {
    visits[get_global_id(1) * width + get_global_id(0)] += get_global_size(0) == width;
}
