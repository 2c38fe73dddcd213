// The path tracer compiled as C++, with the little of OpenCL C that it needs.

#include "examples/demo/reference.hpp"

#include <cmath>

namespace {

using std::copysign, std::cos, std::exp, std::fabs, std::fmax, std::pow, std::sin, std::sqrt;
using uint = uint32_t;
using float3 = float __attribute__((ext_vector_type(3)));

float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
float3 normalize(float3 v) { return v / sqrt(dot(v, v)); }

#define constant const
#include "examples/demo/path_tracer.cl"
#undef constant

}  // namespace

uint32_t referencePixel(std::span<const Sphere> spheres, int x, int y) {
  return shade_pixel(spheres.data(), static_cast<int>(spheres.size()), x, y);
}
