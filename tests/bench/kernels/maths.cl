#pragma OPENCL EXTENSION cl_khr_fp64 : enable

float normal_cdf(float x) { return 0.5f * erfc(-x * M_SQRT1_2_F); }

kernel void black_scholes(global const float *price, global const float *strike, global const float *years,
                          global float2 *call_and_put, float rate, float volatility) {
    size_t i = get_global_id(0);
    float spread = volatility * sqrt(years[i]), discounted = strike[i] * exp(-rate * years[i]);
    float d1 = (log(price[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    float call = price[i] * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    call_and_put[i] = (float2)(call, call - price[i] + discounted);
}

// Great-circle distances from each place (latitude, longitude) to some cities.
kernel void mean_distance(global const float2 *places, constant float2 *cities, global float *out, int count) {
    float2 place = places[get_global_id(0)];
    float total = 0.0f;
    for (int i = 0; i < count; i++) {
        float2 s = sin(0.5f * (cities[i] - place));
        float h = s.x * s.x + cos(place.x) * cos(cities[i].x) * s.y * s.y;
        total += 2.0f * 6371.0f * atan2(sqrt(h), sqrt(1.0f - h));
    }
    out[get_global_id(0)] = total / count;
}

kernel void tone_map(global const float4 *in, global float4 *out, float gamma) {
    float4 pixel = in[get_global_id(0)];
    float luminance = dot(pixel.xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
    float3 mapped = pixel.xyz * tanh(log1p(luminance)) / luminance;
    out[get_global_id(0)] = (float4)(pow(mapped, 1.0f / gamma), pixel.w);
}

// The true anomaly of an orbit, by Newton's method on Kepler's equation.
kernel void kepler(global const double *mean, global const double *eccentricity, global double *out) {
    size_t i = get_global_id(0);
    double e = eccentricity[i], angle = mean[i] + e * sin(mean[i]);
    for (int step = 0; step < 6; step++) angle -= (angle - e * sin(angle) - mean[i]) / (1.0 - e * cos(angle));
    out[i] = 2.0 * atan2(sqrt(1.0 + e) * sin(0.5 * angle), sqrt(1.0 - e) * cos(0.5 * angle));
}

// Of some samples, under a Weibull distribution of each shape.
kernel void log_likelihood(global const double *shapes, constant double *samples, global double *out, int count) {
    double shape = shapes[get_global_id(0)], total = 0.0;
    for (int i = 0; i < count; i++) {
        double power = pow(samples[i], shape);
        total += log(shape * power / samples[i] * exp(-power));
    }
    out[get_global_id(0)] = total;
}

// Every rounding is spelled out, so that the counts are the same on all platforms.
kernel void mandelbrot(global int *counts, float scale, int limit) {
    #pragma OPENCL FP_CONTRACT OFF
    int px = get_global_id(0), py = get_global_id(1), count = 0;
    float cx = fma(px, scale, -2.0f), cy = fma(py, scale, -1.25f), x = 0.0f, y = 0.0f;
    for (; count < limit && fma(x, x, y * y) <= 4.0f; count++) {
        float next = fma(x, x, fma(-y, y, cx));
        y = fma(x + x, y, cy);
        x = next;
    }
    counts[py * get_global_size(0) + px] = count;
}
