// A path tracer: spheres on a tiled floor under a low sun. The host puts scene.h in front of this file, and also
// compiles it for the CPU to check the picture.

#define VEC(x, y, z) ((float3){x, y, z})
#define SUN normalize(VEC(-0.75f, 0.42f, 0.35f))

/// In [0, 1), by a permuted congruential generator.
float uniform(uint *state) {
    *state = *state * 747796405u + 2891336453u;
    uint word = ((*state >> ((*state >> 28) + 4)) ^ *state) * 277803737u;
    return ((word >> 22 ^ word) >> 8) * 0x1p-24f;
}

float3 any_direction(uint *state) {
    float z = 2.0f * uniform(state) - 1.0f;
    float angle = 6.2831853f * uniform(state);
    float radius = sqrt(1.0f - z * z);
    return VEC(radius * cos(angle), radius * sin(angle), z);
}

float3 sky(float3 direction) {
    float haze = exp(-5.0f * fmax(direction.y, 0.0f));
    float glow = pow(fmax(dot(direction, SUN), 0.0f), 24.0f);
    return VEC(0.13f, 0.26f, 0.6f) * (1.0f - haze) + VEC(1.0f, 0.62f, 0.42f) * haze + VEC(9.0f, 6.0f, 3.0f) * glow;
}

enum { Floor = -1, Nothing = -2 };

/// What a ray meets first, and how far away.
int trace(constant struct Sphere *spheres, int count, float3 origin, float3 direction, float *reach) {
    int nearest = direction.y < 0.0f ? Floor : Nothing;
    *reach = direction.y < 0.0f ? -origin.y / direction.y : 1e30f;
    for (int i = 0; i < count; i++) {
        float3 offset = VEC(spheres[i].x, spheres[i].y, spheres[i].z) - origin;
        float along = dot(offset, direction);
        float square = along * along - dot(offset, offset) + spheres[i].radius * spheres[i].radius;
        if (square <= 0.0f) continue;
        float depth = sqrt(square);
        float t = along - depth > 1e-3f ? along - depth : along + depth;
        if (t > 1e-3f && t < *reach) {
            *reach = t;
            nearest = i;
        }
    }
    return nearest;
}

/// The light that arrives at `origin` from `direction`, along one random path.
float3 follow(constant struct Sphere *spheres, int count, float3 origin, float3 direction, uint *state) {
    float3 light = VEC(0.0f, 0.0f, 0.0f), tint = VEC(1.0f, 1.0f, 1.0f);
    for (int bounce = 0; bounce < 5; bounce++) {
        float reach;
        int hit = trace(spheres, count, origin, direction, &reach);
        if (hit == Nothing) return light + tint * sky(direction);
        origin += reach * direction;

        float3 normal = VEC(0.0f, 1.0f, 0.0f), colour;
        enum Material material = Matte;
        if (hit == Floor) {
            float fog = 1.0f - exp(-0.0006f * reach * reach);
            light += tint * fog * sky(direction);
            tint *= 1.0f - fog;
            bool dark = (sin(origin.x * 2.2f) > 0.0f) != (sin(origin.z * 2.2f) > 0.0f);
            colour = dark ? VEC(0.1f, 0.1f, 0.12f) : VEC(0.55f, 0.52f, 0.48f);
        } else {
            constant struct Sphere *sphere = &spheres[hit];
            normal = normalize(origin - VEC(sphere->x, sphere->y, sphere->z));
            colour = VEC(sphere->red, sphere->green, sphere->blue);
            material = sphere->material;
        }
        tint *= colour;

        float facing = dot(direction, normal);
        float3 mirrored = direction - 2.0f * facing * normal;
        if (material == Matte) {
            float3 to_sun = normalize(SUN + 0.06f * any_direction(state));
            origin += 1e-3f * normal;
            if (trace(spheres, count, origin, to_sun, &reach) == Nothing) {
                light += tint * VEC(2.6f, 1.9f, 1.2f) * fmax(dot(normal, to_sun), 0.0f);
            }
            direction = normal + 0.999f * any_direction(state);
        } else if (material == Metal) {
            direction = mirrored;
        } else {
            float ratio = facing < 0.0f ? 1.0f / 1.5f : 1.5f;
            float square = 1.0f - ratio * ratio * (1.0f - facing * facing);
            float reflectance = 0.04f + 0.96f * pow(fmax(1.0f - fabs(facing), 0.0f), 5.0f);
            bool reflects = uniform(state) < reflectance || square < 0.0f;
            direction = reflects ? mirrored : ratio * direction + (copysign(sqrt(square), facing) - ratio * facing) * normal;
        }
        direction = normalize(direction);
    }
    return light;
}

uint encode(float value) { return (uint)(255.0f * pow(1.0f - exp(-1.3f * value), 1.0f / 2.2f) + 0.5f); }

/// Red, green, blue and alpha, from the lowest byte up.
uint shade_pixel(constant struct Sphere *spheres, int count, int x, int y) {
    const float3 eye = VEC(0.0f, 2.1f, 8.2f), ahead = normalize(VEC(0.0f, -1.45f, -8.2f));
    const float3 right = VEC(1.0f, 0.0f, 0.0f), up = VEC(0.0f, -ahead.z, ahead.y);
    float3 total = VEC(0.0f, 0.0f, 0.0f);
    for (uint path = 0; path < SamplesPerPixel; path++) {
        uint state = ((y * Width + x) * SamplesPerPixel + path) * 2654435761u;
        float u = (x + uniform(&state) - 0.5f * (int)Width) / (int)Height;
        float v = (y + uniform(&state) - 0.5f * (int)Height) / (int)Height;
        float3 focus = eye + 7.5f * (ahead + 0.6f * (u * right - v * up));
        float3 lens = eye + 0.05f * any_direction(&state);
        total += follow(spheres, count, lens, normalize(focus - lens), &state) / (float)SamplesPerPixel;
    }
    return encode(total.x) | encode(total.y) << 8 | encode(total.z) << 16 | 0xff000000;
}

#ifdef __OPENCL_C_VERSION__
kernel void render(constant struct Sphere *spheres, int count, global uint *pixels) {
    int x = get_global_id(0), y = get_global_id(1);
    pixels[y * Width + x] = shade_pixel(spheres, count, x, y);
}
#endif
