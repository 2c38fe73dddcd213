// More cases meet at the end of this switch than the front end lets into one block at first.
/*!
[config]
name: wide-switch
global_size: 8 0 0
[test]
name: cases
kernel_name: cases
arg_in: 0 buffer uint[8] 0 1 127 128 255 256 319 400
arg_out: 1 buffer uint[8] 0 3 16656 16512 65680 65792 102480 400
!*/
#define CASE(n) case n: x *= (n) + 1; if (in[get_global_id(0)] * (in[1] + 2) & 1) x += in[(n) % 8]; break;
#define FOUR(n) CASE(n) CASE(n + 1) CASE(n + 2) CASE(n + 3)
#define SIXTEEN(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12)
#define EIGHTY(n) SIXTEEN(n) SIXTEEN(n + 16) SIXTEEN(n + 32) SIXTEEN(n + 48) SIXTEEN(n + 64)

kernel void cases(global const uint *in, global uint *out) {
    uint x = in[get_global_id(0)];
    switch (x) { EIGHTY(0) EIGHTY(80) EIGHTY(160) EIGHTY(240) }
    out[get_global_id(0)] = x;
}
