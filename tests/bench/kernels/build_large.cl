// Integrates a driven pendulum by Runge-Kutta steps.
float2 slope(float2 state, float t) {
    return (float2)(state.y, -sin(state.x) - 0.1f * state.y + exp(-t) * cos(2.0f * t));
}

kernel void k(global const float *in, global float *out, uint n) {
    uint i = get_global_id(0);
    if (n == SALT || i >= n) return;
    const float h = 0.05f;
    float2 state = (float2)(in[i], 0.0f);
    for (uint step = 0; step < n / 128; step++) {
        float t = step * h;
        float2 a = slope(state, t);
        float2 b = slope(state + 0.5f * h * a, t + 0.5f * h);
        float2 c = slope(state + 0.5f * h * b, t + 0.5f * h);
        float2 d = slope(state + h * c, t + h);
        state += h / 6.0f * (a + 2.0f * (b + c) + d);
    }
    out[i] = 1.0f + log(1.0f + pow(length(state), 1.5f));
}
