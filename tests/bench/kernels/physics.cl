// One step of a D2Q9 lattice Boltzmann flow, with a plane for each direction.
kernel void lattice_step(global const float *from, global float *to, global const uchar *walls, int width, int height,
                         float omega) {
    const int dx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, dy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    const int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
    int x = get_global_id(0), y = get_global_id(1), cells = width * height, at = y * width + x;
    float f[9], density = 0.0f, ux = 0.0f, uy = 0.0f;
    for (int i = 0; i < 9; i++) {
        f[i] = from[i * cells + (y - dy[i] + height) % height * width + (x - dx[i] + width) % width];
        density += f[i];
        ux += dx[i] * f[i];
        uy += dy[i] * f[i];
    }
    ux /= density;
    uy /= density;
    for (int i = 0; i < 9; i++) {
        float weight = i == 0 ? 4.0f / 9 : i < 5 ? 1.0f / 9 : 1.0f / 36, u = dx[i] * ux + dy[i] * uy;
        float rest = weight * density * (1.0f + 3.0f * u + 4.5f * u * u - 1.5f * (ux * ux + uy * uy));
        to[i * cells + at] = walls[at] ? f[opposite[i]] : f[i] + omega * (rest - f[i]);
    }
}

typedef struct { float3 origin, direction; } Ray;
typedef struct { float4 ball, colour; } Sphere;

float distance_to(constant Sphere *sphere, const Ray *ray) {
    float3 to_centre = sphere->ball.xyz - ray->origin;
    float along = dot(to_centre, ray->direction), radius = 0.1f * sphere->ball.w;
    float inside = along * along - dot(to_centre, to_centre) + radius * radius;
    return inside < 0.0f ? -1.0f : along - sqrt(inside);
}

kernel void trace_spheres(constant Sphere *spheres, int count, global float4 *picture) {
    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    Ray ray = {(float3)(0.5f, 0.5f, -1.0f), normalize((float3)((float)x / side - 0.5f, (float)y / side - 0.5f, 1.5f))};
    float3 light = 1.0f;
    for (int bounce = 0; bounce < 3; bounce++) {
        float nearest = INFINITY;
        int hit = -1;
        for (int i = 0; i < count; i++) {
            float t = distance_to(&spheres[i], &ray);
            if (t > 0.001f && t < nearest) {
                nearest = t;
                hit = i;
            }
        }
        if (hit < 0) break;
        ray.origin += nearest * ray.direction;
        float3 normal = normalize(ray.origin - spheres[hit].ball.xyz);
        ray.direction -= 2.0f * dot(ray.direction, normal) * normal;
        light *= 0.8f + 0.2f * spheres[hit].colour.xyz;
    }
    picture[y * side + x] = (float4)(light, 1.0f);
}
