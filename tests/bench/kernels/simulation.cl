#define SIDE 16
#define WITHIN(x, low, high) ((x) >= (low) && (x) <= (high))

// Several steps of a chip's temperature for each launch. The part of a tile that is right shrinks at every step.
kernel void chip_heat(int steps, global float *power, global float *before, global float *after, int columns,
                      int rows, float capacity, float rx, float ry, float rz, float dt) {
    local float heat[SIDE][SIDE], watts[SIDE][SIDE], next[SIDE][SIDE];
    int tx = get_local_id(0), ty = get_local_id(1), inner = SIDE - 2 * steps;
    int left = inner * get_group_id(0) - steps, top = inner * get_group_id(1) - steps;
    int x = left + tx, y = top + ty, index = columns * y + x;
    if (WITHIN(y, 0, rows - 1) && WITHIN(x, 0, columns - 1)) {
        heat[ty][tx] = before[index];
        watts[ty][tx] = power[index];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int x0 = left < 0 ? -left : 0, x1 = min(SIDE - 1, columns - 1 - left);
    int y0 = top < 0 ? -top : 0, y1 = min(SIDE - 1, rows - 1 - top);
    int north = max(ty - 1, y0), south = min(ty + 1, y1), west = max(tx - 1, x0), east = min(tx + 1, x1);
    bool computed = false;
    for (int i = 0; i < steps; i++) {
        computed = false;
        if (WITHIN(tx, i + 1, SIDE - i - 2) && WITHIN(ty, i + 1, SIDE - i - 2) && WITHIN(tx, x0, x1) &&
            WITHIN(ty, y0, y1)) {
            computed = true;
            next[ty][tx] = heat[ty][tx] + dt / capacity * (watts[ty][tx] +
                (heat[south][tx] + heat[north][tx] - 2.0f * heat[ty][tx]) / ry +
                (heat[ty][east] + heat[ty][west] - 2.0f * heat[ty][tx]) / rx + (80.0f - heat[ty][tx]) / rz);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i == steps - 1) break;
        if (computed) heat[ty][tx] = next[ty][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (computed) after[index] = next[ty][tx];
}

// Lennard-Jones forces, from a list of each atom's neighbours.
kernel void pair_forces(global float4 *forces, global float4 *positions, const int neighbours, global int *list,
                        const float cutoff, const float repulsion, const float attraction, const int atoms) {
    uint atom = get_global_id(0);
    float4 here = positions[atom], force = 0.0f;
    for (int j = 0; j < neighbours; j++) {
        float4 there = positions[list[j * atoms + atom]];
        float dx = here.x - there.x, dy = here.y - there.y, dz = here.z - there.z;
        float square = dx * dx + dy * dy + dz * dz + 0.5f;
        if (square < cutoff) {
            square = 1.0f / square;
            float sixth = square * square * square;
            float strength = square * sixth * (repulsion * sixth - attraction);
            force.x += dx * strength;
            force.y += dy * strength;
            force.z += dz * strength;
        }
    }
    forces[atom] = force;
}

typedef struct {
    float x, y, z, magnitude;
} Frequency;

// A Fourier sum over the samples of a scan, for each voxel.
kernel void fourier_sum(int count, global float *x, global float *y, global float *z, global float *sums,
                        constant Frequency *samples) {
    int voxel = get_group_id(0) * 256 + get_local_id(0);
    float px = x[voxel], py = y[voxel], pz = z[voxel], real = 0.0f, imaginary = 0.0f;
    for (int k = 0; k < count; k++) {
        float angle = 6.2831853f * (samples[k].x * px + samples[k].y * py + samples[k].z * pz);
        real += samples[k].magnitude * cos(angle);
        imaginary += samples[k].magnitude * sin(angle);
    }
    sums[2 * voxel] = real;
    sums[2 * voxel + 1] = imaginary;
}
