// Writes to every shape of image, and reads of what the same launch wrote.
/*!
[config]
build_options: -cl-std=CL3.0
global_size: 4 0 0
local_size: 4 0 0
[test]
name: shapes
kernel_name: shapes
arg_out: 0 image uchar 3 2 1 0 image_type 1d image_width 4 image_channel_order R image_channel_data_type UNSIGNED_INT8
arg_out: 1 image uchar 0 2 1 3 image_type 1d_array image_width 2 image_array_size 2 image_channel_order A \
  image_channel_data_type UNSIGNED_INT8
arg_out: 2 image uchar 2 2 255 255 image_type 2d_array image_width 1 image_height 2 image_array_size 2 \
  image_channel_order R image_channel_data_type UNSIGNED_INT8
arg_out: 3 image uchar 30 32 31 33 image_type 3d image_width 2 image_height 1 image_depth 2 image_channel_order R \
  image_channel_data_type UNSIGNED_INT8
[test]
name: a barrier orders the group's accesses
kernel_name: exchange
arg_in: 0 image int 1 2 3 4 image_type 2d image_width 4 image_height 1 image_channel_order R image_channel_data_type SIGNED_INT32
arg_out: 1 buffer int2[4] 10 40 20 30 30 20 40 10
[test]
name: depth
kernel_name: depth
arg_in: 0 image ushort 0 65535 image_type 2d image_width 2 image_height 1 image_channel_order DEPTH \
  image_channel_data_type UNORM_INT16
arg_out: 1 image float 0 0.5 1 0.5 tolerance 0.004 image_type 2d image_width 4 image_height 1 \
  image_channel_order DEPTH image_channel_data_type FLOAT
[test]
name: sRGB is rounded to the nearest even byte, alpha too
kernel_name: srgb
arg_out: 0 image uchar4 repeat 0 188 255 128 image_type 1d image_width 4 image_channel_order sRGBA \
  image_channel_data_type UNORM_INT8
!*/
kernel void srgb(write_only image1d_t image) { write_imagef(image, get_global_id(0), (float4)(NAN, 0.5f, 2, 0.5f)); }

kernel void shapes(write_only image1d_t line, write_only image1d_array_t lines, write_only image2d_array_t planes,
                   write_only image3d_t volume) {
  int i = get_global_id(0);
  write_imageui(line, 3 - i, (uint4)(i));
  write_imageui(lines, (int2)(i / 2, i % 2), (uint4)(9, 9, 9, i));
  write_imageui(planes, (int4)(0, i % 2, i / 2, 0), (uint4)(get_image_array_size(planes) + i / 2 * 1000));
  write_imageui(volume, (int4)(i / 2, 0, i % 2, 0), (uint4)(15 * get_image_depth(volume) + i));
}

kernel void exchange(read_write image2d_t image, global int2* out) {
  int2 own = (int2)(get_global_id(0), 0);
  write_imagei(image, own, read_imagei(image, own) * 10);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  int again = read_imagei(image, own).x;
  work_group_barrier(CLK_IMAGE_MEM_FENCE);
  out[own.x] = (int2)(again, read_imagei(image, (int2)(3 - own.x, 0)).x);
}

kernel void depth(read_only image2d_depth_t from, write_only image2d_depth_t to) {
  const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
  int i = get_global_id(0);
  write_imagef(to, (int2)(i, 0), read_imagef(from, linear, (float2)(0.5f + 0.5f * i, 0.5f)));
}
