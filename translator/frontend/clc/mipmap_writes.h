// clang's table has no writes to a level of a read_write image. A declaration hides all of that table's
// overloads of its name, so the others are declared too.
#ifdef __opencl_c_read_write_images
#define __WRITE(suffix, ...)                                                    \
  void __attribute__((overloadable)) write_image##suffix(write_only __VA_ARGS__); \
  void __attribute__((overloadable)) write_image##suffix(read_write __VA_ARGS__);
#ifdef cl_khr_fp16
#define __WRITE_HALF(...) __WRITE(h, __VA_ARGS__, half4)
#else
#define __WRITE_HALF(...)
#endif
#define __WRITE_COLOR(...)        \
  __WRITE(f, __VA_ARGS__, float4) \
  __WRITE(i, __VA_ARGS__, int4)   \
  __WRITE(ui, __VA_ARGS__, uint4) \
  __WRITE_HALF(__VA_ARGS__)
#define __WRITE_LEVELS(...) __WRITE_COLOR(__VA_ARGS__) __WRITE_COLOR(__VA_ARGS__, int)
#define __WRITE_DEPTH(...) __WRITE(f, __VA_ARGS__, float) __WRITE(f, __VA_ARGS__, int, float)
__WRITE_COLOR(image1d_buffer_t, int)
__WRITE_LEVELS(image1d_t, int)
__WRITE_LEVELS(image1d_array_t, int2)
__WRITE_LEVELS(image2d_t, int2)
__WRITE_LEVELS(image2d_array_t, int4)
__WRITE_LEVELS(image3d_t, int4)
__WRITE_DEPTH(image2d_depth_t, int2)
__WRITE_DEPTH(image2d_array_depth_t, int4)
#undef __WRITE
#undef __WRITE_HALF
#undef __WRITE_COLOR
#undef __WRITE_LEVELS
#undef __WRITE_DEPTH
#endif
