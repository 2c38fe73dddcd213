// A matrix in compressed sparse rows, times a vector.
kernel void spmv(global const int *starts, global const int *columns, global const float *values,
                 global const float *x, global float *y, int rows) {
    int row = get_global_id(0);
    if (row >= rows) return;
    float total = 0.0f;
    for (int j = starts[row]; j < starts[row + 1]; j++) total += values[j] * x[columns[j]];
    y[row] = total;
}

kernel void gather(global const uint *table, global const uint *indices, global uint *out) {
    size_t i = get_global_id(0);
    out[i] = table[indices[i]];
}

kernel void lower_bound(global const uint *sorted, uint n, global const uint *keys, global uint *places) {
    uint key = keys[get_global_id(0)], low = 0, high = n;
    while (low < high) {
        uint middle = low + (high - low) / 2;
        if (sorted[middle] < key) low = middle + 1;
        else high = middle;
    }
    places[get_global_id(0)] = low;
}
