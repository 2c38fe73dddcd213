// Vectors that branches and loops carry, with lanes that change places, and the majority of three words.
/*!
[config]
name: vectors-across-branches
dimensions: 1
global_size: 2 0 0
[test]
name: carried
kernel_name: carries
arg_in: 1 buffer int[5] 1 0 2 0 3
arg_in: 2 int 5
arg_out: 0 buffer float4[2] 4 4 3 1 1 2 3 4
[test]
name: majority
kernel_name: majority
arg_in: 1 buffer uint[4] 0xf0f0 0xcccc 0xaaaa 0xff00
arg_out: 0 buffer uint[2] 0xe8e8 0xee88
!*/
kernel void carries(global float4 *out, global const int *steps, int count) {
    float4 a = (float4)(1, 2, 3, 4), b = 0;
    for (int i = 0; i < count && get_global_id(0) == 0; i++) {
        if (steps[i] == 0) continue;
        float4 before = a;
        a = b.yzwx + (float)steps[i] * (float4)(1, 1, 1, 0);
        b = before;
    }
    out[get_global_id(0)] = a;
}
kernel void majority(global uint *out, global const uint *in) {
    size_t i = get_global_id(0);
    uint x = in[i], y = in[i + 1], z = in[i + 2];
    out[i] = (x & y) | (z & (x ^ y));
}
