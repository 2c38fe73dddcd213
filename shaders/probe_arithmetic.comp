#version 460
#extension GL_EXT_buffer_reference : require

// Does the arithmetic that shows whether fma rounds once and whether denormals are kept. REAL is float or double.

layout(local_size_x = 1) in;

layout(buffer_reference, std430, buffer_reference_align = 8) buffer Probe {
  REAL a, b, c, fused;
  REAL tiny, factor, scaled, summed;
};

layout(push_constant) uniform Parameters { Probe probe; };

void main() {
  precise REAL fused = fma(probe.a, probe.b, probe.c);
  precise REAL scaled = probe.tiny * probe.factor;
  precise REAL summed = probe.tiny + scaled;
  probe.fused = fused;
  probe.scaled = scaled;
  probe.summed = summed;
}
