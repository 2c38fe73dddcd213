// Turns the part of a picture to the right of a line into glowing outlines, with a Sobel filter.

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void edges(read_only image2d_t scene, write_only image2d_t filtered, int divide) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  float3 color = read_imagef(scene, nearest, at).rgb;
  if (at.x >= divide) {
    float3 across = 0, along = 0;
    for (int y = -1; y <= 1; ++y) {
      for (int x = -1; x <= 1; ++x) {
        const float3 neighbour = read_imagef(scene, nearest, at + (int2)(x, y)).rgb;
        across += neighbour * (x * (2 - y * y));
        along += neighbour * (y * (2 - x * x));
      }
    }
    color = 0.12f * color + hypot(across, along);
  }
  write_imagef(filtered, at, (float4)(at.x == divide ? 1 : color, 1));
}
