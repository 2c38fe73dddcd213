// Pixels as halves.
/*!
[config]
require_device_extensions: cl_khr_fp16
[test]
name: halves
kernel_name: k
arg_in: 0 image half4 0.25 -2 1000 0.5 image_type 1d image_width 1 image_channel_order RGBA image_channel_data_type HALF_FLOAT
arg_out: 1 image uchar4 255 0 64 128 tolerance 1 image_type 1d image_width 1 image_channel_order BGRA \
  image_channel_data_type UNORM_INT8
arg_out: 2 buffer half4[1] 0.25 -2 1000 0.5
!*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(read_only image1d_t from, write_only image1d_t to, global half4* out) {
  *out = read_imageh(from, 0);
  write_imageh(to, 0, *out);
}
