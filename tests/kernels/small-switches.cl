// Switches that only compute values: arms alike but for their constants, and the step of a state machine.
/*!
[config]
name: small-switches
global_size: 8 0 0
[test]
name: arms alike
kernel_name: align_bytes
arg_in: 0 buffer uint[2] 0x01234567 0x89abcdef
arg_out: 1 buffer uint[8] 0x89abcdef 0x6789abcd 0x456789ab 0x23456789 0x89abcdef 0x6789abcd 0x456789ab 0x23456789
[test]
name: in a loop
kernel_name: machine
arg_in: 0 int 6
arg_out: 1 buffer int[8] 37 1029 2037 3029 4027 2043 18 7029
!*/
kernel void align_bytes(global const uint *in, global uint *out) {
    uint i = get_global_id(0), a = in[0], b = in[1], r = 0;
    switch (i & 3) {
    case 0: r = b; break;
    case 1: r = a << 24 | b >> 8; break;
    case 2: r = a << 16 | b >> 16; break;
    case 3: r = a << 8 | b >> 24; break;
    }
    out[i] = r;
}
kernel void machine(int steps, global int *out) {
    int state = get_global_id(0), sum = 0;
    for (int k = 0; k < steps; k++) {
        switch (state) {
        case 0: state = 3; sum += 10; break;
        case 1: case 5: state += 1; sum += 20; break;
        case 2: state = 0; sum ^= 5; break;
        case 3: state = 7; break;
        default: state -= 3; sum += 1;
        }
    }
    out[get_global_id(0)] = state * 1000 + sum;
}
