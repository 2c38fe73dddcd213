#version 460
#extension GL_GOOGLE_include_directive : require
#include "address.glsl"

// Copies aligned memory, 16 bytes at a time, with any number of groups.

layout(local_size_x_id = 0) in;

layout(buffer_reference, buffer_reference_align = 16) buffer Vector { uvec4 value; };

layout(push_constant) uniform Parameters {
  uvec2 source;
  uvec2 destination;
  uvec2 bytes;
};

void main() {
  const uint stride = 16 * gl_NumWorkGroups.x * gl_WorkGroupSize.x;
  for (uvec2 offset = uvec2(16 * gl_GlobalInvocationID.x, 0); offset.x < bytes.x; offset.x += stride)
    Vector(add(destination, offset)).value = Vector(add(source, offset)).value;
}
