// Images and samplers that are chosen at run time, or passed to functions that stay functions; queries.
/*!
[config]
global_size: 2 0 0
arg_in: 0 image int 1 2 image_type 2d image_width 2 image_height 1 image_channel_order R image_channel_data_type SIGNED_INT32
arg_in: 1 image char 3 -4 5 image_type 2d image_width 3 image_height 1 image_channel_order R image_channel_data_type SIGNED_INT8
arg_in: 2 sampler normalized_coords 0 addressing_mode CLAMP filter_mode NEAREST
[test]
name: branches
kernel_name: branches
arg_out: 3 buffer int[6] 2 -4 0 5 2 3
[test]
name: calls
kernel_name: calls
arg_out: 3 buffer int4[2] 1 0 5 5 2 0 0 5
[test]
name: queries
kernel_name: queries
arg_out: 3 buffer int4[2] 2 1 1 0 3 1 1 1
!*/
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void branches(read_only image2d_t a, read_only image2d_t b, sampler_t border, global int* out) {
  int i = get_global_id(0);
  if (i == 0) out[i] = read_imagei(a, (int2)(1, 0)).x; else out[i] = read_imagei(b, (int2)(1, 0)).x;
  if (i == 0) out[2 + i] = read_imagei(b, border, (int2)(7, 0)).x; else out[2 + i] = read_imagei(b, edge, (int2)(7, 0)).x;
  if (i == 0) out[4 + i] = get_image_width(a); else out[4 + i] = get_image_width(b);
}

__attribute__((noinline)) int at(read_only image2d_t image, sampler_t sampler, int x) {
  return read_imagei(image, sampler, (int2)(x, 0)).x;
}

kernel void calls(read_only image2d_t a, read_only image2d_t b, sampler_t border, global int4* out) {
  int i = get_global_id(0);
  out[i] = (int4)(at(a, edge, i), at(a, border, i + 2), at(b, border, i + 2), at(b, edge, i + 2));
}

int4 describe(read_only image2d_t image) {
  return (int4)(get_image_dim(image), get_image_channel_order(image) == CLK_R,
                get_image_channel_data_type(image) == CLK_SIGNED_INT8);
}

kernel void queries(read_only image2d_t a, read_only image2d_t b, sampler_t border, global int4* out) {
  out[0] = describe(a);
  out[1] = describe(b);
}
