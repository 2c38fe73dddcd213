// Sums that a loop keeps in memory, and by-value arguments that are indexed at run time.
/*!
[config]
name: accumulators-and-argument-tables
global_size: 2 0 0
[test]
name: sums in two buffers and in local memory
kernel_name: sums
arg_in: 0 buffer int[4] 1 2 3 4
arg_in: 1 buffer int[2] 10 20
arg_in: 2 buffer int[2] 0 0
arg_in: 3 int 4
arg_out: 1 buffer int[2] 20 30
arg_out: 2 buffer int[2] 84 124
[test]
name: a sum among its own terms
kernel_name: own_terms
global_size: 1 0 0
arg_in: 0 buffer int[4] 1 2 3 4
arg_in: 1 int 2
arg_in: 2 int 4
arg_out: 0 buffer int[4] 1 2 16 4
[test]
name: two tables, one of them changed
kernel_name: tables
arg_in: 0 char 3
arg_in: 1 int8 10 11 12 13 14 15 16 17
arg_in: 2 int8 20 21 22 23 24 25 26 27
arg_in: 3 int8 30 31 32 33 34 35 36 37
arg_in: 4 buffer int[8] repeat 0
arg_out: 4 buffer int[8] 13 17 23 0 14 17 24 34
!*/
kernel void sums(global int *terms, global int *totals, global int *partials, int count) {
    local int partial[2];
    size_t i = get_global_id(0);
    partial[i] = 0;
    for (int k = 0; k < count; k++) {
        totals[i] += terms[k];
        partial[i] += totals[i];
        partials[i] = partial[i] + totals[i] - 10 * i + terms[3];
    }
}
kernel void own_terms(global int *values, int at, int count) {
    for (int k = 0; k < count; k++) values[at] += values[k];
}
typedef struct __attribute__((aligned(32))) { int entries[8]; } Table;
kernel void tables(char first, Table a, Table b, Table changed, global int *out) {
    int i = get_global_id(0);
    changed.entries[first] = 0;
    vstore4((int4)(a.entries[first + i], a.entries[7], b.entries[first + i], changed.entries[first + i]), i, out);
}
