#version 460
#extension GL_EXT_buffer_reference : require

// Does the arithmetic of which Vulkan promises too little, on one sample each. REAL is float or double.

layout(local_size_x = 64) in;

struct Sample {
  REAL a, b, c;
  REAL fused, product, sum, quotient, root, reciprocalRoot, power;
};

layout(buffer_reference, std430, buffer_reference_align = 8) buffer Samples { Sample at[]; };

layout(push_constant) uniform Parameters { Samples samples; };

void main() {
  precise Sample s = samples.at[gl_GlobalInvocationID.x];
  s.fused = fma(s.a, s.b, s.c);
  s.product = s.a * s.c;
  s.sum = s.a + s.b;
  s.quotient = s.a / s.b;
  s.root = sqrt(s.a);
  s.reciprocalRoot = inversesqrt(s.c);
  s.power = exp2(float(s.c));
  samples.at[gl_GlobalInvocationID.x] = s;
}
