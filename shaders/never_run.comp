#version 460
#extension GL_GOOGLE_include_directive : require
#include "address.glsl"

// The least that makes a driver load some code. See layer/vulkan/pipeline_factory.hpp.

layout(local_size_x = 32) in;

layout(buffer_reference) buffer Words { uint values[]; };

layout(push_constant) uniform Parameters { uvec2 address; };

void main() { Words(address).values[gl_GlobalInvocationID.x] = 0x5C021A; }
