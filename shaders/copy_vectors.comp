#version 460
#extension GL_GOOGLE_include_directive : require
#include "address.glsl"

// Copies aligned memory, 16 bytes in each invocation.

layout(local_size_x_id = 0) in;

layout(buffer_reference, buffer_reference_align = 16) buffer Vector { uvec4 value; };

layout(push_constant) uniform Parameters {
  uvec2 source;
  uvec2 destination;
  uvec2 bytes;
};

void main() {
  uvec2 offset = uvec2(16 * gl_GlobalInvocationID.x, 0);
  if (offset.x < bytes.x) Vector(add(destination, offset)).value = Vector(add(source, offset)).value;
}
