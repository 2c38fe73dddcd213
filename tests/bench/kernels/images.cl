// A zoom blur: eight bilinear taps on the way to the centre.
kernel void zoom_blur(read_only image2d_t in, write_only image2d_t out) {
  const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 from = convert_float2(at) + 0.5f;
  float2 step = (0.5f * convert_float2(get_image_dim(in)) - from) * 0.001f;
  float4 sum = 0;
  for (int i = 0; i < 8; ++i) sum += read_imagef(in, linear, from + i * step);
  write_imagef(out, at, sum * 0.125f);
}

kernel void box_blur(read_only image2d_t in, write_only image2d_t out) {
  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int y = -2; y <= 2; ++y) {
    for (int x = -2; x <= 2; ++x) sum += read_imagef(in, nearest, at + (int2)(x, y));
  }
  write_imagef(out, at, sum * 0.04f);
}
