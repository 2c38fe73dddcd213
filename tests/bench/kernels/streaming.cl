#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void saxpy(float a, global const float *x, global const float *y, global float *out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = a * x[i] + y[i];
}

kernel void triad(global double2 *restrict a, global const double2 *restrict b, global const double2 *restrict c,
                  double scale) {
    size_t i = get_global_id(0);
    a[i] = b[i] + scale * c[i];
}

typedef struct {
    float position[3];
    float velocity[3];
    float mass;
} Particle;

kernel void move_particles(global const Particle *in, global Particle *out, float dt) {
    size_t i = get_global_id(0);
    Particle p = in[i];
    for (int axis = 0; axis < 3; axis++) {
        p.velocity[axis] -= dt * p.position[axis] / p.mass;
        p.position[axis] += dt * p.velocity[axis];
    }
    out[i] = p;
}
