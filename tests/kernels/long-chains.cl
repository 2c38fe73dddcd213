// Runs of loops, unrolled loops and early returns that are long enough for the front end to limit its searches, in a
// chain of functions that have one call each.
/*!
[config]
name: long-chains
global_size: 8 0 0
[test]
name: chains
kernel_name: chains
arg_in: 0 buffer uint[8] 7 35 2 50 19 40 64 11
arg_out: 1 buffer uint[8] 1477675197 3996553245 2487188756 2224417476 4287793504 2047164552 60 992422453
!*/
#define FOUR(S, n) S(n + 1) S(n + 2) S(n + 3) S(n + 4)
#define TWENTY(S, n) FOUR(S, n) FOUR(S, n + 4) FOUR(S, n + 8) FOUR(S, n + 12) FOUR(S, n + 16)
#define FORTY(S) TWENTY(S, 0) TWENTY(S, 20)

uint swaps(uint x, uint count) {
    uint last = 0, before = 0;
    for (uint j = 0; j < count; j++) {
        uint held = before;
        before = last;
        last = held + x + j;
    }
    return last ^ before;
}

uint returns(global const uint *in, uint x) {
#define RETURN(n) x = x * 5 + n; if (n == in[get_global_id(0)]) return x;
    FORTY(RETURN)
    return swaps(x, get_global_id(0) + 2);
}

uint unrolled(global const uint *in, uint *a, uint x) {
#define UNROLLED(n) for (int j = 0; j < 4; j++) x ^= a[j] = a[(j + 1) & 3] * (2 * (n) + 1) + x;
    FORTY(UNROLLED)
    return returns(in, x);
}

kernel void chains(global const uint *in, global uint *out) {
    uint i = get_global_id(0), x = i, a[4];
    for (int j = 0; j < 4; j++) a[j] = in[(i + j) % 8];
#define LOOP(n) for (uint j = 0; j < in[(n) % 8] % 3; j++) x = x * 3 + in[(n + 1) % 8] + j;
    FORTY(LOOP)
    out[i] = unrolled(in, a, x);
}
